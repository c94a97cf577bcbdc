#include <cxxabi.h>

#include <exception>
#include <string>
#include <typeinfo>

/* The exception that is being handled: its type, and what it says. */
inline std::string assay_thrown() {
    char name[1024] = {0};
    const char* mangled = abi::__cxa_current_exception_type()->name();
    mangled += *mangled == '*' ? 1 : 0;
    char* plain = abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr);
    __builtin_strncpy(name, plain != nullptr ? plain : mangled, sizeof name - 1);
    __builtin_free(plain);
    try {
        throw;
    } catch (const std::exception& error) {
        return std::string(name) + ": " + error.what();
    } catch (const std::string& text) {
        return "std::string: " + text;
    } catch (const char* text) {
        return std::string(name) + ": " + (text != nullptr ? text : "");
    } catch (int number) {
        return "int: " + std::to_string(number);
    } catch (...) {
        return name;
    }
}
