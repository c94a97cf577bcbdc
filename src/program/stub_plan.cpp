#include "program/stub_plan.h"

#include <cerrno>
#include <cstring>

#include "model/lifecycle.h"
#include "support/text.h"

namespace assay {
namespace {

constexpr std::string_view beyond_stubs =
    "syscall vfork clone mmap munmap mremap mprotect sbrk brk dlopen dlsym freopen fmemopen open_memstream "
    "fopencookie getcontext "
    "setcontext swapcontext makecontext readv writev scandir glob execl execlp execle execv execvp execve";
constexpr std::string_view infallible =
    "rand random lrand48 drand48 time clock getpid getppid getuid geteuid getgid getegid isatty sleep usleep "
    "umask alarm getpagesize getenv "
    "secure_getenv signal setlocale fileno setvbuf now mktime timegm strftime localtime gmtime localtime_r "
    "gmtime_r ctime ctime_r asctime gettimeofday";
constexpr std::string_view giving_numbers =
    "rand random getpid getppid getuid geteuid getgid getegid isatty system fork select poll fcntl ioctl "
    "pclose umask getpagesize wait waitpid";
constexpr std::string_view giving_descriptors =
    "open openat creat socket accept dup mkstemp fileno epoll_create epoll_create1 eventfd shm_open";
constexpr std::string_view reading =
    "read get recv receive rx fetch load query poll sample input in peek scan next pop take";

constexpr std::size_t field_alignment = 16;
constexpr std::size_t largest_answer = 4096;

class StubPlanner {
public:
    StubPlanner(StandIn stub, const Prototype& signature, bool is_of_c_library, Types& types)
        : plan_{.stub = std::move(stub), .signature = signature},
          is_of_c_library_(is_of_c_library),
          types_(types) {
        name_ = plan_.stub.name.substr(plan_.stub.name.rfind(':') + 1);
        if (is_of_c_library && name_.ends_with("64")) name_.resize(name_.size() - 2);
    }

    std::optional<StandInPlan> run() && {
        if (is_of_c_library_ && is_among(name_, beyond_stubs)) return std::nullopt;
        const auto can_pass = [&](const Member& parameter) { return is_passable(types_[parameter.type]); };
        const Type result = types_[plan_.signature.result];
        if (name_ == "now" && is_of_c_library_)
            plan_.signature.result =
                add({.kind = TypeKind::Integer, .spelling = "long", .size = sizeof(long), .is_signed = true});
        if (!std::ranges::all_of(parameters(), can_pass) ||
            (result.kind != TypeKind::Void && !is_passable(types_[plan_.signature.result])))
            return std::nullopt;
        plan_.stub.is_loose = plan_.stub.callback.has_value();
        if (is_of_c_library_ && !is_among(name_, infallible) && result.kind != TypeKind::Void)
            plan_.error_offset =
                add_field({.name = "errno", .type = error_type(), .bounds = Bounds{0, EHWPOISON}});
        for (std::size_t index = 0; index < parameters().size(); ++index)
            plan_.arguments.push_back(argument(index));
        plan_.yield = yield();
        add_result();
        finish_answer();
        return std::move(plan_);
    }

private:
    const std::vector<Member>& parameters() const { return plan_.signature.parameters; }

    /// A stub is C that knows none of the user's types, so it can take only what is passed as C passes it.
    bool is_passable(const Type& type) const {
        if (type.kind == TypeKind::Record)
            return !type.is_class && type.size <= largest_answer &&
                   (type.size > 16 || !has_part(types_, type, TypeKind::Real));
        return (type.is_number() && type.size <= 8) ||
               (type.kind == TypeKind::Pointer &&
                (type.passing == Passing::Pointer || type.spelling.ends_with('&')));
    }

    std::optional<std::size_t> size_for(std::size_t pointer) const {
        const auto is_size = [&](std::size_t index) {
            if (index >= parameters().size() || types_[parameters()[index].type].kind != TypeKind::Integer)
                return false;
            const Member& other = parameters()[index];
            return other.declared_type.ends_with("size_t") ||
                   has_word(other.name, "n len length size count cnt nbytes bytes num sz") ||
                   (other.name.starts_with("argument") && types_[other.type].size >= sizeof(int));
        };
        return is_size(pointer + 1) ? std::optional(pointer + 1) : std::nullopt;
    }

    StubArgument argument(std::size_t index) {
        const Member parameter = parameters()[index];
        const Type type = types_[parameter.type];
        if (type.kind != TypeKind::Pointer || parameter.name == "this") return {};
        const Type target = types_[type.element];
        const bool is_input = type.points_to_const || (!is_of_c_library_ && !has_word(name_, reading) &&
                                                       !has_word(parameter.name, "out result dst dest rx"));
        std::optional<std::size_t> size =
            (target.is_byte() || target.is_number()) && !type.is_single ? size_for(index) : std::nullopt;
        if (target.is_plain_char && is_input && has_word(parameter.name, "file path name filename"))
            size.reset();
        // What follows a callback's `void *` is mostly about something else.
        if (size && plan_.stub.callback && target.kind == TypeKind::Void && index == 0) size.reset();
        if (plan_.signature.is_variadic && index + 1 == parameters().size() && target.is_plain_char)
            return {Handling::Formatted};
        // Beside a wider number, only its name can say that an integer is a length.
        if (size && !target.is_byte() && parameters()[*size].name.starts_with("argument")) size.reset();
        const std::size_t stride =
            size && !has_word(parameters()[*size].name, "bytes nbytes size sz") ? target.stride() : 1;
        if (size && is_input) return {Handling::ShownBytes, size, 0, stride};
        if (size)
            return {Handling::Filled, size, add_field({.name = field_name(parameter), .type = bytes_type()}),
                    stride};
        if (target.is_plain_char && !type.is_single)
            return {is_input ? Handling::ShownText : Handling::Shown};
        if (name_ == "time" && is_of_c_library_) return {Handling::Echoed};
        const bool is_value = (target.is_number() || target.kind == TypeKind::Record) &&
                              can_be_written(types_, target) && !target.is_class &&
                              target.size <= largest_answer;
        if (!is_value) return {};
        // A number is seldom passed by address but to be set.
        if (is_input && (type.points_to_const || !target.is_number())) return {Handling::ShownTarget};
        if (plan_.stub.callback && !target.is_number()) return {};
        plan_.stub.is_loose = plan_.stub.is_loose || !target.is_number();
        return {Handling::Set, {}, add_field({.name = field_name(parameter), .type = type.element})};
    }

    Yield yield() const {
        const Type& result = types_[plan_.signature.result];
        const auto has = [&](Handling handling) {
            return std::ranges::count(plan_.arguments, handling, &StubArgument::handling) != 0;
        };
        const bool takes_raw_pointer =
            !parameters().empty() && types_[parameters().back().type].kind == TypeKind::Pointer &&
            types_[types_[parameters().back().type].element].kind == TypeKind::Void;
        const std::string lower = lower_case(name_);
        if (result.kind == TypeKind::Void)
            return !is_of_c_library_ && lower.contains("free") && takes_raw_pointer ? Yield::Release
                                                                                    : Yield::Nothing;
        if (result.kind == TypeKind::Pointer) {
            const Type& target = types_[result.element];
            if (target.kind == TypeKind::Stream && target.stream == Stream::File) return Yield::File;
            if (target.is_byte() && lower.contains("alloc") &&
                std::ranges::any_of(parameters(), [&](const Member& size) {
                    return types_[size.type].kind == TypeKind::Integer;
                }))
                return Yield::Allocation;
            const bool returns_argument = is_of_c_library_ && (has(Handling::Filled) || has(Handling::Set));
            return returns_argument ? Yield::Argument : Yield::Chosen;
        }
        if (!is_of_c_library_) return Yield::Chosen;
        if (is_among(name_, giving_descriptors)) return Yield::Descriptor;
        if (has(Handling::Filled) && result.size == sizeof(long)) return Yield::Filled;
        if (has(Handling::ShownBytes) && result.size == sizeof(long)) return Yield::Written;
        return result.spelling == "int" && !is_among(name_, giving_numbers) ? Yield::Zero : Yield::Chosen;
    }

    void add_result() {
        constexpr long double highest_int = 2147483647;
        if (plan_.yield == Yield::File)
            plan_.result_offset = add_field({.name = "content", .type = bytes_type()});
        if (plan_.yield != Yield::Chosen && plan_.yield != Yield::Written) return;
        const Type& result = types_[plan_.signature.result];
        Member field{.name = "return", .type = plan_.signature.result};
        if (result.kind == TypeKind::Pointer) {
            field.uses.add(Use::NullTested);
            if (types_[result.element].stride() != 0 && types_[result.element].kind != TypeKind::Void)
                field.uses.add(Use::Dereferenced);
            if (types_[result.element].is_plain_char) field.uses.add(Use::Terminated);
            plan_.stub.is_loose = plan_.stub.is_loose || !name_.ends_with("getenv");
        }
        if (is_of_c_library_ && result.is_number())
            field.bounds = {0, result.kind == TypeKind::Real ? 0.999L : highest_int};
        if (is_of_c_library_ && name_ == "now") field.bounds->high *= highest_int;
        plan_.result_offset = add_field(std::move(field));
    }

    void finish_answer() {
        if (answer_.fields.empty()) return;
        plan_.answer_size = answer_.size;
        Type answers{.kind = TypeKind::Container,
                     .spelling = "the answers of " + plan_.stub.name,
                     .size = 2 * sizeof(void*),
                     .container = Container::Span,
                     .is_answer = true};
        // Where the result is all, it needs no name.
        if (answer_.fields.size() == 1 && answer_.fields.front().name == "return") {
            answers.tail = answer_.fields.front();
            answers.element = answer_.fields.front().type;
            plan_.answer_size = types_[answers.element].size;
        } else {
            answer_.spelling = "an answer of " + plan_.stub.name;
            answers.element = add(answer_);
        }
        plan_.stub.answers = add(std::move(answers));
    }

    std::size_t add_field(Member field) {
        const std::size_t offset = answer_.size;
        field.bit_offset = 8 * offset;
        answer_.size += (types_[field.type].size + field_alignment - 1) / field_alignment * field_alignment;
        answer_.fields.push_back(std::move(field));
        return offset;
    }

    static std::string field_name(const Member& parameter) {
        return parameter.name.substr(
            std::min(parameter.name.find_first_not_of('_'), parameter.name.size() - 1));
    }

    TypeId error_type() {
        constexpr int highest_error = 133;
        Type type{.kind = TypeKind::Enum,
                  .spelling = "errno",
                  .size = sizeof(int),
                  .is_signed = true,
                  .enumerators = {{"none", 0}, {"EIO", EIO}}};
        for (int number = 1; number <= highest_error; ++number) {
            if (const char* name = strerrorname_np(number); name != nullptr && number != EIO)
                type.enumerators.push_back({name, number});
        }
        return add(std::move(type));
    }

    TypeId bytes_type() {
        const TypeId byte = add({.kind = TypeKind::Integer, .spelling = "unsigned char", .size = 1});
        return add({.kind = TypeKind::Container,
                    .spelling = "bytes",
                    .size = 2 * sizeof(void*),
                    .element = byte,
                    .container = Container::Span});
    }

    TypeId add(Type type) {
        const auto is_same = [&](const Type& other) {
            return type.spelling == "errno" && other.spelling == type.spelling;
        };
        if (const auto known = std::ranges::find_if(types_, is_same); known != types_.end())
            return static_cast<TypeId>(known - types_.begin());
        types_.push_back(std::move(type));
        return static_cast<TypeId>(types_.size() - 1);
    }

    StandInPlan plan_;
    std::string name_;
    bool is_of_c_library_;
    Types& types_;
    Type answer_{.kind = TypeKind::Record, .alignment = field_alignment, .is_answer = true};
};

}  // namespace

std::optional<StandInPlan> plan_stub(StandIn stub, const Prototype& signature, bool is_of_c_library,
                                     Types& types) {
    return StubPlanner(std::move(stub), signature, is_of_c_library, types).run();
}

}  // namespace assay
