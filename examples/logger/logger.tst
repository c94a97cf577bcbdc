TESTING "temperature logger"
SOURCE "logger.c"
UNIT-TEST

GLOBALS { static int millivolts; }
STUB adc_read { return channel == 3 ? millivolts : -1; }
STUB time { return 1000; }

TESTCASE mild:
    SPEC "A reading is converted, and stored with its time."
    DECLARE log AS "struct log log = {0};"
    ASSIGN { millivolts = 750; }
    EXECUTE { int status = log_sample(&log); }
    CHECK "status" IS {0}
    CHECK "log.samples[0].degrees" IS {25}
    CHECK "log.samples[0].when" IS {1000}
    CLEANUP { free(log.samples); }
END

TESTCASE hot LIKE mild:
    SPEC "The alarm sounds from 80 degrees on. In the other tests, a call of alarm_set would fail."
    STUB alarm_set { printf("alarm %d\n", is_on); }
    ASSIGN { millivolts = 1300; }
    CHECK "log.samples[0].degrees" IS {80}
    IO STDOUT "alarm 1\n"
END

TESTCASE slow_converter LIKE mild:
    SPEC "The converter is asked up to three times."
    STUB adc_read { return CALLS(adc_read) < 3 ? -1 : 750; }
    CHECK "CALLS(adc_read)" IS {3}
END

TESTCASE no_memory:
    SPEC "A failed allocation leaves the log as it was."
    STUB realloc { return NULL; }
    DECLARE log AS "struct log log = {0};"
    EXECUTE { int status = log_sample(&log); }
    CHECK "status" IS {-1}
    CHECK { log.count == 0 && log.capacity == 0 }
    IO STDERR "out of memory\n"
END

TESTCASE growth:
    SPEC "The log grows in steps, not with each sample."
    STUB grow { printf("%zu ", capacity); return REAL(log, capacity); }
    DECLARE log AS "struct log log = {0};"
    EXECUTE { for (int count = 0; count < 20; count++) log_sample(&log); }
    CHECK "log.count" IS {20}
    IO STDOUT "4 12 28 "
    CLEANUP { free(log.samples); }
END

TESTCASE saving:
    DECLARE log AS "struct sample samples[] = {{5, 21}, {6, -3}}; struct log log = {samples, 2, 2};"
    ONASSIGN { mkdir logs }
    EXECUTE { log_save(&log, "logs/today"); }
    ONEXECUTE { printf '5 21\n6 -3\n' | cmp - logs/today }
END

TESTCASE saving_nowhere:
    DECLARE log AS "struct log log = {0};"
    EXECUTE { log_save(&log, "logs/today"); }
    EXPECT EXIT {2}
    IO STDERR "logs/today: No such file or directory\n"
END
