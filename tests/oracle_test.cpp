// The Scheme of oracles.

#include <algorithm>

#include "support/blocks.h"
#include "support/properties.h"

namespace {

class Oracle : public Project {
protected:
    /// Each expression has to give the value that is written beside it.
    void expect_values(const std::vector<std::pair<std::string, std::string>>& cases,
                       const std::string& definitions = "") const {
        std::string code = "(run \"true\")\n" + definitions + "\n";
        for (const auto& [expression, value] : cases)
            code += "(test (equal? " + expression + " '" + value + "))\n";
        write("in.txt", block(code));
        expect(0, "assay run in.txt");
    }
};

TEST_F(Oracle, Forms) {
    expect_values(
        {{"(let ((a 1) (b 2)) (let* ((a b) (b a)) (list a b)))", "(2 2)"},
         {"(letrec ((e? (lambda (n) (or (= n 0) (o? (- n 1))))) (o? (lambda (n) (and (> n 0) (e? (- n "
          "1)))))) (e? 11))",
          "#f"},
         {"(let loop ((i 0) (s 0)) (if (= i 3000000) s (loop (+ i 1) (+ s (length (list i))))))", "3000000"},
         {"(let deep ((n 200000)) (if (= n 0) 0 (+ 1 (deep (- n 1)))))", "200000"},
         {"(do ((i 0 (+ i 1)) (l '() (cons i l)) (k 5)) ((= i 3) (cons k l)))", "(5 2 1 0)"},
         {"(list (cond (#f 1) ((assoc 2 '((2 . b))) => cdr)) (cond (7)) (cond (#f 1) (else 2 3)))",
          "(b 7 3)"},
         {"(list (case (+ 1 1) ((1) 'a) ((2 3) 'b) (else 'c)) (case 'z ((1) 'a) (else 'c)))", "(b c)"},
         {"(list (when #t 1 2) (unless #f 3) (and) (or) (and 1 2) (or #f 4))", "(2 3 #t #f 2 4)"},
         {"(call/cc (lambda (out) (for-each (lambda (x) (when (> x 1) (out x))) '(1 2 3)) 0))", "2"},
         {"((lambda (a . b) (list a b)) 1 2 3)", "(1 (2 3))"},
         {"(let ((again #f) (n 0)) (define (f x) (+ (call/cc (lambda (k) (set! again k) 0)) x)) (let ((r (f "
          "5))) (set! n (+ n 1)) (square 9) (if (< n 3) (again n) r)))",
          "7"},
         {"(map (lambda (f) (f)) (do ((i 0 (+ i 1)) (l '() (cons (lambda () i) l))) ((= i 3) l)))",
          "(2 1 0)"},
         {"(apply + 1 2 '(3 4))", "10"},
         {"(begin (counter) (counter))", "2"},
         {"(eq? 'a 'A)", "#f"},
         {"(map abs '(-1 2))", "(1 2)"}},
        "(define counter (let ((n 0)) (lambda () (set! n (+ n 1)) n)))\n(define (reverse l) 'mine) (define "
        "(rows) 0)");
}

TEST_F(Oracle, Numbers) {
    expect_values(
        {{"(list (/ 6 3) (/ 7 2) (- 5) (+) (* 2 1.5))", "(2 3.5 -5 0 3.0)"},
         {"(list (quotient -7 2) (remainder -7 2) (modulo -7 2) (modulo 7 -2) (gcd 12 -18) (lcm 4 6))",
          "(-3 -1 1 -1 6 12)"},
         {"(list (> (* 4294967296 4294967296) 1e19) (= 9007199254740993 9007199254740992.0) (< 1 2 2))",
          "(#t #f #f)"},
         {"(list (round 2.5) (floor -1.5) (expt 2 62) (sqrt 16) (max 1 2.5) (sum '(1 2)) (mean '(1 2)))",
          "(2 -2 4611686018427387904 4.0 2.5 3 1.5)"},
         {"(numbers \"x=-3, 4.5e1; 1-2 .5 end.7 info\")", "(-3 45.0 1 2 0.5 7)"},
         {"(map finite? (numbers \"1 NaN -inf 1e999\"))", "(#t #f #f #f)"},
         {"(let ((nan (/ 0.0 0.0)) (inf (/ 1 0.0))) (list (near? 1 1.05 0.1) (near? nan nan 1) (near? inf 1 "
          "inf) (< (max 1 nan 2) 5)))",
          "(#t #f #f #f)"},
         {"(let ((n (numbers \"18446744073709551615 18446744073709551614\"))) (list (distinct? n) (apply - "
          "n) (apply bitwise-xor n) (number->string (car n) 16)))",
          "(#t 1 1 \"ffffffffffffffff\")"},
         {"(list (distinct? '(1 1.0)) (distinct? '(0.0 -0.0)) (permutation? '(2.0 1.0) '(1 2)) (numbers "
          "\"1.5D+03\") (arithmetic-shift 1 70))",
          "(#f #f #t (1500) 1180591620717411303424)"},
         {"(list (sorted? (numbers \"3 nan 1\") <) (sorted? '(1 1 2) <=) (sorted? '(2 1) <=) (every = '(1 2) "
          "'(1)) (sort '(2 3 1) (lambda (a b) (> a b))))",
          "(#f #t #f #f (3 2 1))"},
         {"(map string->number '(\"12\" \"1x\" \"\" \"-\"))", "(12 #f #f #f)"}});
}

TEST_F(Oracle, StringsListsAndTables) {
    expect_values(
        {{R"((lines "a\r\n\nb\n"))", R"(("a" "" "b"))"},
         {R"((list (words " a  b\n") (string-split "a,,b" ",") (string-join '("a" "b") "-")))",
          R"((("a" "b") ("a" "" "b") "a-b"))"},
         {R"x((list (matches? "^b+$" "a\nbb") (match-all "(\\w)=" "a=1 b=2") (substring "hello" 1 3) (string-upcase "a")))x",
          R"((#t ("a" "b") "el" "A"))"},
         {R"((list (string->list "a ") (list->string '(#\( #\x41))))", R"(((#\a #\space) "(A"))"},
         {"(list (fold-left - 0 '(1 2)) (fold-right cons '() '(1 2)) (fold + 0 '(1 2)) (reduce max 0 '(1 3)) "
          "(map + '(1 2) '(3 4)))",
          "(-3 (1 2) 3 3 (4 6))"},
         {"(list (filter odd? (iota 4)) (count even? (iota 3 2 2)) (find even? '(1 4)) (list-index even? '(1 "
          "4)) (take '(1 2 3) 2) (last '(1 2)))",
          "((1 3) 3 4 1 (1 2) 2)"},
         {"(list (any odd? '()) (every < '(1 2) '(2 2)) (distinct? '(1 \"1\")) (distinct? '((a) (a))) "
          "(subset? '(1) '(2 1)) (delete-duplicates '(1 2 1)))",
          "(#f #f #t #f #t (1 2))"},
         {"(list (permutation? '(1 1 2) '(1 2 2)) (table-ref (tally '(a b a)) 'a) (vector-map - #(1 2)))",
          "(#f 2 #(-1 -2))"}});
    write("in.txt", block("(run \"true\")(test (any = '(1 2) '(1)))"));
    EXPECT_THAT(expect(1, "assay run in.txt"), HasSubstr("these lists differ in length: (2 1)"));
}

TEST_F(Oracle, Documents) {
    expect_values(
        {{R"((list (json-ref j "a" 1 "b") (json-ref j "n") (table-keys j) (car (json-ref j "a"))))",
          R"(("x" null ("a" "n") 1.5))"},
         {R"((list (xml-name x) (xml-attribute x "k") (xml-attribute x "z") (xml-text x) (map xml-text (xml-children x "b"))))",
          R"(("a" "<" #f "123" ("1" "3")))"},
         {R"((list (map xml-text (xml-find (xml "<r><q><b>x</b></q><b/></r>") "b")) (xml-text (xml "<a><b>1</b> <b>2</b></a>"))))",
          R"((("x" "") "1 2"))"}},
        R"((define j (json "{\"a\": [1.5, {\"b\": \"x\"}], \"n\": null}")) (define x (xml "<!DOCTYPE a SYSTEM 'a.dtd'><a k='&lt;'><b>1</b><c n='7'>2</c><b>3</b></a>")))");
}

TEST_F(Oracle, CountsOfArgumentsAreEnforced) {
    for (const std::string code : {"((lambda (a) #t) 1 2)", "((lambda (a) #t))", "(not #f #f)",
                                   "(if #t #t #t #t)", "(= 1)", "(stdout 1)", "(let ((a)) #t)"}) {
        write("in.txt", block("(run \"true\")(test " + code + ")"));
        EXPECT_EQ(verdicts("in.txt"), "error") << code;
    }
}

TEST_F(Oracle, SortsAsTheStandardLibraryDoes) {
    std::vector<std::pair<std::string, std::string>> cases;
    const auto as_list = [](const std::vector<int>& numbers) {
        std::string text;
        for (const int number : numbers) text += " " + std::to_string(number);
        return "(" + text + ")";
    };
    check(50, [&] {
        auto numbers = any<std::vector<int>>();
        const std::string given = as_list(numbers);
        cases.emplace_back("(sorted? '" + given + " <)", std::ranges::is_sorted(numbers) ? "#t" : "#f");
        std::ranges::sort(numbers);
        cases.emplace_back("(sort (numbers \"" + given + "\") <)", as_list(numbers));
    });
    expect_values(cases);
}

TEST_F(Oracle, NoJumbleOfFormsUpsetsAssay) {
    const std::function<std::string(int)> form = [&](int depth) {
        if (depth == 0 || below(4) == 0)
            return one_of({"x", "f", "1", "-1", "2.5", "\"s\"", "#t", "#\\a", "'()", "'(1 2)", "#(1)", "else",
                           "=>", "car", "(x . f)"});
        std::string text =
            "(" + one_of({"let",      "let*",        "letrec", "do",    "cond",      "case",       "lambda",
                          "define",   "set!",        "if",     "quote", "and",       "when",       "apply",
                          "eval",     "call/cc",     "test",   "map",   "substring", "vector-ref", "list-ref",
                          "json-ref", "string-join", "f",      "",      ""});
        for (int count = below(4); count > 0; --count) text += " " + form(depth - 1);
        return text + ")";
    };
    std::string text;
    check(1500, [&] {
        text += block("(run \"true\")(timeout 1)(define x 1)(define (f . a) a)(test " + form(3) + ")");
    });
    write("in.txt", text);
    EXPECT_THAT(expect(1, "assay run in.txt"), EndsWith(" 0 skipped\n"));
}

}  // namespace
