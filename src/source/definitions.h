#pragma once

#include <deque>
#include <map>
#include <set>

#include "source/parse.h"
#include "source/pointer_uses.h"
#include "source/references.h"

namespace assay {

/// A function or a variable, with what it names.
struct Definition {
    std::string key;
    Node node;
    References references;
};

/// The user's definitions in a parse, the instantiations that they lead to, and only as much of the system's
/// headers as they use.
class Definitions {
public:
    explicit Definitions(const Parse& parse);

    const std::vector<Definition>& gathered() const { return gathered_; }
    /// What is used, and not defined.
    const std::vector<std::pair<std::string, CXCursor>>& undefined() const { return undefined_; }
    /// The functions that the user's headers only declare.
    std::vector<CXCursor> only_declared() const;
    /// The template that has the text of this instantiation's body.
    std::optional<CXCursor> pattern_of(const Node& function) const;

    /// An object behind a pointer can be of one of these, though no function names it.
    const std::vector<CXCursor>& derived_classes() const { return derived_classes_; }
    bool uses_file_streams() const { return uses_file_streams_; }
    bool is_defined(const std::string& key) const { return defined_.contains(key); }
    bool is_changed(const std::string& key) const { return changeable_.contains(key); }
    bool is_address_taken(const std::string& key) const { return address_taken_.contains(key); }

private:
    void index(CXCursor cursor);
    void index_variable(CXCursor cursor);
    void index_function(CXCursor cursor);
    void want(const std::string& key, CXCursor declaration);
    static void want_destructor(CXCursor member, References& references);
    void add_unnamed_callees(References& references);
    void gather(const std::string& key, CXCursor declaration);

    Language language_;
    std::vector<CXCursor> derived_classes_;
    std::optional<CXCursor> fopen_;
    bool uses_file_streams_ = false;
    std::map<std::string, CXCursor> defined_;
    std::map<std::string, CXCursor> declared_;
    std::map<unsigned, CXCursor> patterns_;  ///< By where they end.
    std::set<std::string> wanted_;
    std::deque<std::pair<std::string, CXCursor>> queue_;
    std::vector<Definition> gathered_;
    std::vector<std::pair<std::string, CXCursor>> undefined_;
    std::set<std::string> changeable_;
    std::set<std::string> address_taken_;
};

/// libclang shows no members of `template class X<int>;`. This text, parsed after the source, names them.
std::string text_naming_instantiations(const Parse& parse);

bool is_static(CXCursor declaration);
bool has_initializer(CXCursor variable);

}  // namespace assay
