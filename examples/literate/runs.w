\input assaymac
\def\title{RUNS}

@* The longest run. This program reads numbers, and tells how long the longest strictly rising run among them is.
Its tests stand in the documentation, and \.{assay run runs.w} runs them.

@d most_numbers 100
@d give_up(why) { fprintf(stderr, "runs: %s\n", why); return -1; }

@c
#include <stdio.h>
@<Functions@>@;
int main(void)
{
  int numbers[most_numbers];
  int count = read_numbers(numbers);
  if (count < 0) return 1;
  printf("%d\n", longest_run(numbers, count));
  return 0;
}

@ A test can call a whole function.
\begintest
TESTING "runs"
TESTCASE whole:
  SPEC "In $3,1,2,5,4$ the longest run is $1<2<5$."
  DECLARE numbers AS "int numbers[] = {3, 1, 2, 5, 4};"
  CHECK "longest_run(numbers, 5)" IS {3}
  CHECK "longest_run(numbers, 0)" IS {0}
END
\endtest

@<Functions@>=
int longest_run(const int *numbers, int count)
{
  int longest = 0, length = 0;
  for (int k = 0; k < count; k++) {
    @<Extend the run, or start a new one@>;
    @<Remember the longest@>;
  }
  return longest;
}

@ A test can also execute the refinement of its own section. It declares the variables that the refinement uses.
\begintest
TESTCASE rising:
  SPEC "If $a_k>a_{k-1}$, the run grows by one."
  DECLARE numbers AS "int numbers[] = {4, 7};"
  DECLARE state AS "int k = 1, length = 1;"
  EXECUTE REFINEMENT
  CHECK "length" IS {2}
END

TESTCASE level LIKE rising:
  SPEC "An equal number starts a {\it new\/} run."
  DECLARE numbers AS "int numbers[] = {4, 4};"
  CHECK "length" IS {1}
END
\endtest

@<Extend the run...@>=
if (k > 0 && numbers[k] > numbers[k - 1]) length++;
else length = 1;

@ The smallest thing that can be tested is one line.
\begintest
TESTCASE record:
  ASSIGN { int longest = 2, length = 3; }
  EXECUTE REFINEMENT
  CHECK { longest == 3 \vb{}\vb{} length != 3 }
END
\endtest

@<Remember the longest@>=
if (length > longest) longest = length;

@* Input. The program as a whole is tested through its streams.
\begintest
TESTCASE program:
  CHECK "main()" IS {0}
  IO STDIN "9 1 2 3 0\n" STDOUT "3\n" STDERR ""
END
\endtest

@<Functions@>=
int read_numbers(int *numbers)
{
  int count = 0;
  for (;;) {
    @<Read one number, or |break| at the end@>;
  }
  return count;
}

@ A refinement can leave in several ways, and a test can say which it expects.
\begintest
TESTCASE end_of_input:
  DECLARE count AS "int numbers[most_numbers], count = 0;"
  EXECUTE REFINEMENT "Read one number..."
  EXPECT BREAK
  IO STDIN ""
END

TESTCASE too_many LIKE end_of_input:
  SPEC {The macro \.{give\_up} returns from the function.}
  DECLARE count AS "int numbers[most_numbers], count = most_numbers;"
  EXPECT RETURN {-1}
  IO STDIN "5" STDERR "runs: too many numbers\n"
END
\endtest

@<Read one number...@>=
{
  int number;
  if (scanf("%d", &number) != 1) break;
  if (count == most_numbers) give_up("too many numbers");
  numbers[count++] = number;
}
