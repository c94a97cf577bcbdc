\ A reconstruction of the example in TESTMAN's manual, made from the output that the manual prints.
\ The original file is lost.
\
\     assay run arryst.tst -- arryst.cpp -DENABLEBUGS
\     assay testman arryst.tst && c++ arry_tst.cpp arryst.cpp && ./a.out

TESTING "ARRYST.CPP - class ArrayStatistics"
SETTINGS ANSI
CREATE "arry_tst.cpp"
INCLUDE "arryst.hpp"

TEST positive_array:
    DECLARE sign AS "double sign = 1.0;"
    DECLARE array AS "double array[] = {sign*1.0, sign*2.0, sign*6.0};"
    DO "ArrayStatistics stats(array, 3);"
    CHECK "stats.Status()" IS {TRUE}
    CHECK "stats.Minimum()" IS {sign*1.0}
    CHECK "stats.MinOccurredAt()" IS {0}
    CHECK "stats.Maximum()" IS {sign*6.0}
    CHECK "stats.MaxOccurredAt()" IS {2}
    CHECK "stats.Mean()" IS {sign*3.0}
END

TEST negative_array LIKE positive_array:
    DECLARE sign AS "double sign = -1.0;"
    CHECK "stats.Minimum()" IS {sign*6.0}
    CHECK "stats.MinOccurredAt()" IS {2}
    CHECK "stats.Maximum()" IS {sign*1.0}
    CHECK "stats.MaxOccurredAt()" IS {0}
END

TEST mixed_array LIKE positive_array:
    DECLARE array AS "double array[] = {-1.0, 4.0, 6.0};"
    CHECK "stats.Minimum()" IS {-1.0}
END

TEST count_is_0:
    DECLARE array AS "double array[] = {1.0};"
    DO "ArrayStatistics stats(array, 0);"
    CHECK "stats.Status()" IS {FALSE}
END

TEST count_is_1:
    DECLARE value AS "double value = 2.5;"
    DO "ArrayStatistics stats(&value, 1);"
    CHECK "stats.Status()" IS {TRUE}
    CHECK "stats.Minimum()" IS {value}
    CHECK "stats.MinOccurredAt()" IS {0}
    CHECK "stats.Maximum()" IS {value}
    CHECK "stats.MaxOccurredAt()" IS {0}
    CHECK "stats.Mean()" IS {value}
END

TEST count_is_1b LIKE count_is_1:
    DECLARE value AS "double value = -2.5;"
END

TEST null_array LIKE count_is_0:
    DO "ArrayStatistics stats(NULL, 3);"
END
