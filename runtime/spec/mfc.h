// SETTINGS MFC: the real thing under Visual C++, and elsewhere as much of it as tests tend to use.
#ifndef ASSAY_MFC_H
#define ASSAY_MFC_H
#ifdef _MSC_VER
#include <afx.h>
#include <tchar.h>
#else
typedef int INT;
typedef unsigned int UINT;
typedef int BOOL;
typedef char TCHAR;
typedef const char* LPCTSTR;
#define _T(text) text
#define TRUE 1
#define FALSE 0
#ifdef __cplusplus
#include <string>

class CString {
public:
    CString(const char* text = "") : text_(text != 0 ? text : "") {}
    operator const char*() const { return text_.c_str(); }
    int GetLength() const { return (int)text_.size(); }
    BOOL IsEmpty() const { return text_.empty(); }
    void Empty() { text_.clear(); }
    char GetAt(int index) const { return text_[(size_t)index]; }
    int Compare(const char* other) const { return text_.compare(other); }
    int Find(const char* part) const { return (int)text_.find(part); }
    CString Mid(int first, int count = -1) const {
        return first < GetLength() ? text_.substr((size_t)first, (size_t)count).c_str() : "";
    }
    CString Left(int count) const { return Mid(0, count); }
    CString Right(int count) const { return Mid(count < GetLength() ? GetLength() - count : 0); }
    CString& operator+=(const char* more) { return text_ += more, *this; }
    CString& operator+=(char more) { return text_ += more, *this; }
    friend CString operator+(CString left, const CString& right) { return left += right; }
    friend bool operator==(const CString& left, const CString& right) { return left.text_ == right.text_; }
    friend bool operator==(const CString& left, const char* right) { return left.text_ == right; }
    friend bool operator==(const char* left, const CString& right) { return left == right.text_; }
    friend bool operator!=(const CString& left, const CString& right) { return left.text_ != right.text_; }
    friend bool operator!=(const CString& left, const char* right) { return left.text_ != right; }

private:
    std::string text_;
};
#endif
#endif
#endif
