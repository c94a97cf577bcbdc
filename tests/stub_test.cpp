#include "support/project.h"

namespace {

class Stubs : public Project {
protected:
    void expect_all_pass(const std::string& spec) const {
        for (const char* flags : {"-O0", "-O2", "-O1 -fsanitize=address,undefined"})
            expect(0, "assay run " + spec + " -- " + flags);
    }
};

TEST_F(Stubs, TheLoggerExamplePassesAndCatchesAFault) {
    copy("examples/logger");
    expect_all_pass("logger.tst");
    expect(0, "assay run logger.tst --isolate");
    replace("logger.c", "ALARM_DEGREES = 80", "ALARM_DEGREES = 20");
    EXPECT_THAT(expect(1, "assay run logger.tst"), HasSubstr("it calls alarm_set, which is defined nowhere"));
}

TEST_F(Stubs, CatchEveryKindOfFunctionInC) {
    write("a.c", R"(#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
typedef struct { int x; } point;
int other(int n); int linked(int n); int hidden_caller(void);
static inline int own(point p, int list[]) { return p.x + list[0]; }
int same(int n) { return n <= 0 ? 0 : 1 + same(n - 1); }
double old(c, f) char c; float f; { return c + f; }
static void *(*const allocate)(size_t) = malloc;
int can_allocate(void) { void *a = malloc(4), *b = allocate(4); int count = !!a + !!b; free(a); free(b); return count; }
int all(void) { point p = {1}; int list[] = {0}; return own(p, list) + other(1) + linked(1) + (int)strlen("x") + atoi("1") + !!isalpha('a'); }
long input(char *to) { return read(0, to, 1); }
void say(void) { printf("plain\n"); printf("%d\n", 4); })");
    write("b.c",
          "static int hidden(void) { return 1; }\nint hidden_caller(void) { return hidden(); }\nint "
          "other(int n) { return n; }\n");
    write("c.c", "int linked(int n) { return n; }\n");
    write("x.tst", R"x(SOURCE "a.c" "b.c" LINK "c.c"
STUB hidden { return 7; }
TEST real: CHECK "all()" IS {6} CHECK "hidden_caller()" IS {7} CHECK "can_allocate()" IS {2} END
TEST: STUB hidden NONE CHECK "hidden_caller()" IS {1} END
TEST: STUB own { return REAL(p, list) + 10; } STUB other { return n + 100; } STUB linked { return REAL(n) + 1000; }
      CHECK "all()" IS {1116} END
TEST: STUB strlen { return 0; } STUB atoi { return 0; } STUB isalpha { return 0; } CHECK "all()" IS {3} END
TEST: STUB malloc { return size == 4 ? NULL : REAL(size); } DO "free(malloc(4));"
      CHECK "can_allocate()" IS {0} CHECK "CALLS(malloc)" IS {2} END
TEST: STUB same { return REAL(n); } CHECK "same(3)" IS {3} CHECK "CALLS(same)" IS {4} END
TEST: STUB same CHECK "same(1)" IS {1} CHECK "CALLS(same)" IS {2} END
TEST: STUB old { return REAL(c, f) * f; } CHECK "old(1, 2.5)" IS {8.75} END
TEST: STUB read { *(char *)__buf = 'z'; return nbytes; } DO "char c;" CHECK "input(&c)" IS {1} CHECK "c" IS {'z'} END
TEST: STUB printf { return REAL("<%.2s>", format); } DO "say();" IO STDOUT "<pl><%d>" END
TEST again LIKE real: END)x");
    expect_all_pass("x.tst");
}

TEST_F(Stubs, CatchMembersAndOverloadsInCpp) {
    write("a.hpp", R"(#include <memory>
#include <string>
namespace app {
class Base {
public:
    virtual ~Base() = default;
    virtual int size() const { return secret_; }
    virtual int linked(int);
    int pick(int) { return 1; }
    int pick(const std::string &) { return 2; }
    static std::string name(std::unique_ptr<int> p) { return std::to_string(*p); }
    int nowhere() noexcept;
private:
    int secret_ = 5;
};
int port(int number = 80);
})");
    write("a.cpp", R"(#include "a.hpp"
#include <cstdlib>
namespace { int local(int n) { return n; } }
int use(app::Base &base) { return base.size() + base.linked(local(1)); }
template <class T> int parse(T text) { return std::atoi(text); }
int connect() { return app::port() + parse("0"); })");
    write("b.cpp", "#include \"a.hpp\"\nint app::Base::linked(int) { return 1; }\n");
    write("x.tst", R"x(SOURCE "a.cpp" LINK "b.cpp"
TEST real: DECLARE base AS "app::Base base;" CHECK "use(base)" IS {6} END
TEST LIKE real: STUB Base::size { return REAL() * secret_; } CHECK "use(base)" IS {26} CHECK "CALLS(Base::size)" IS {1} END
TEST LIKE real: STUB "int app::Base::linked(int n)" { return REAL(n) + n; } STUB local { return 10; } CHECK "use(base)" IS {16} END
TEST LIKE real: STUB "int Base::pick(const std::string &text)" { return text.size(); }
     CHECK {base.pick("four")} IS {4} CHECK "base.pick(0)" IS {1} END
TEST: STUB Base::name { return REAL(std::move(p)) + "!"; } CHECK "app::Base::name(std::make_unique<int>(3))" IS "3!" END
TEST LIKE real: STUB Base::nowhere { return 9; } CHECK "base.nowhere()" IS {9} END
TEST: STUB port { return number; } STUB atoi { return 1; } CHECK "connect()" IS {81} END
TEST LIKE real: STUB local { throw 1; } DO "use(base);" EXPECT THROW {int} CHECK "use(base)" NONE END)x");
    expect_all_pass("x.tst");
}

TEST_F(Stubs, HoldWhereTheCallIsHiddenOrTheDeclarationPromises) {
    write("a.cpp", R"(#include <cstdlib>
struct V { int a; };
bool operator==(V, V);
int ext(int); int ext(double);
template <class T> int generic(T x) { return ext(x); }
[[noreturn]] void fatal();
__attribute__((noreturn, cold)) void fatal() { std::exit(1); }
__attribute__((const)) int pure(int x) { return x; }
int all(int x) { if (x < 0) fatal(); return (V{1} == V{2}) + generic(1) + pure(0) + pure(0) + std::rand(); }
int main() { all(1); })");
    write("b.cpp", "int ext(int) { return 1; }\n");
    write("x.tst", R"x(SOURCE "a.cpp" LINK "b.cpp"
STUB "operator==" { return true; } STUB "int ext(int x)" { return 9; } STUB fatal {} STUB pure STUB std::rand { return 100; }
TEST: CHECK "all(-1)" IS {110} CHECK "CALLS(pure)" IS {2} CHECK "main()" IS {0} END)x");
    expect_all_pass("x.tst");
    expect(0, "assay run x.tst --coverage coverage && ! grep assay_ coverage");
    replace("x.tst", "return 9;", "");
    expect(3, "assay run x.tst");
}

TEST_F(Stubs, OneThatCannotBeAppliedIsAnError) {
    write("a.cpp", R"(#include <cstdlib>
#define MACRO(x) x
struct A { virtual int pure() = 0; int twin(int) { return 1; } int twin(char) { return 2; } };
template <class T> T generic(T t) { return t; }
constexpr int fixed() { return 1; })");
    for (const auto& [target, reason] : std::vector<std::pair<std::string, std::string>>{
             {"MACRO", "a macro cannot be stubbed"},
             {"malloc", "no SOURCE calls it"},
             {"A::pure", "pure virtual"},
             {"A::twin", R"x(write it as "int A::twin(int)" or "int A::twin(char)")x"},
             {"generic", "template"},
             {"fixed", "constexpr"}}) {
        write("x.tst", "SOURCE \"a.cpp\"\nTEST: STUB " + target + " { return 0; } END");
        EXPECT_THAT(expect(3, "assay run x.tst"),
                    testing::AllOf(HasSubstr("x.tst:2:12: error: cannot stub " + target), HasSubstr(reason)));
    }
}

TEST_F(Stubs, OnlyAUnitTestMayLeaveAFunctionUndefined) {
    write("a.c", "int absent(void);\nint f(int n) { return n ? absent() : 0; }\n");
    const std::string tests =
        R"x( SOURCE "a.c" TEST: CHECK "f(1)" IS {0} END TEST: CHECK "f(0)" IS {0} END)x";
    write("x.tst", "INTEGRATION-TEST" + tests);
    EXPECT_THAT(expect(3, "assay run x.tst"), HasSubstr("absent"));
    write("x.tst", "UNIT-TEST" + tests);
    EXPECT_EQ(verdicts("x.tst"), "failed passed");
    write("a.c", "extern int absent;\nint f(int n) { return absent * 0 + !absent; }\n");
    expect(3, "assay run x.tst");
}

TEST_F(Stubs, ALibraryThatChangesIsLinkedAgain) {
    write("x.tst", R"x(GLOBAL { extern "C" int f(); } LINK "libf.a" TEST: CHECK "f()" IS {1} END)x");
    for (const int result : {1, 2}) {
        write("f.c", "int f(void) { return " + std::to_string(result) + "; }\n");
        expect(result - 1, "$CC -c f.c && ar rcs libf.a f.o && assay run x.tst");
    }
}

}  // namespace
