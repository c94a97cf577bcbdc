// Tests of a suite that share files, folders or a shell's state give the results of the serial script.

#include <unistd.h>

#include "support/properties.h"

namespace {

class Sharing : public Project {
protected:
    void SetUp() override {
        Project::SetUp();
        write_program("root/prog", "#!/bin/sh\neval \"$1\"\n");
        write("root/inputs/a", "first\n");
        write("root/inputs/d/b", "second\n");
        expect(0, "mkdir root/scripts outside");
    }

    void write_hook(const std::string& name, const std::string& text) const {
        write_program("root/testplans.alt/testscripts/" + name, text);
    }

    /// Runs the script in the root, puts the root back, and holds a native run to the script's outputs.
    Ran against_script(const std::string& universe, const std::string& jobs = "4") const {
        write("u", universe);
        return shell(
            "export OUT=$PWD/outside; cp -a root saved; mkdir -p root/outputs; top=$PWD; cd root/scripts;"
            "assay mts $top/root $top/root/prog ../../u R ../../s.sh NULL NULL || exit 9; dash ../../s.sh "
            ">/dev/null 2>&1; cd $top;"
            "rm -rf old outside/*; mv root/outputs old; rm -rf root; cp -a saved root;"
            "assay run u --exe $top/root/prog --root root --expected old -j " +
            jobs +
            "; status=$?;"
            "diff -r --no-dereference saved root || status=8; rm -rf saved outside/*; exit $status");
    }

    void expect_like_script(const std::string& universe) const {
        for (const std::string jobs : {"1", "4"}) {
            const Ran ran = against_script(universe, jobs);
            EXPECT_EQ(ran.status, 0) << universe << ran.output;
        }
    }

    static std::string repeated(int count, const std::string& lines) {
        std::string text;
        for (int turn = 0; turn < count; ++turn) {
            std::string own = lines;
            for (std::size_t at = own.find("NN"); at != std::string::npos; at = own.find("NN"))
                own.replace(at, 2, std::to_string(turn));
            text += own;
        }
        return text;
    }
};

TEST_F(Sharing, OneFixedName) {
    expect_like_script(repeated(12, "-P['echo NN >f; sleep 0.01; cat f'] -F[f|fNN]\n"));
    expect_like_script(repeated(12, "-P['echo NN >f; sleep 0.01; cat f']\n"));
    expect_like_script(repeated(12, "-P['echo NN >>log; cat log']\n"));
    expect_like_script(repeated(8, "-P['echo NN >$OUT/f; sleep 0.01; cat $OUT/f; rm $OUT/f']\n"));
    expect_like_script(repeated(8, "-P['echo NN >>$OUT/log; cat $OUT/log']\n"));
}

TEST_F(Sharing, ALaterTestSeesAnEditAndAnEarlierOneDoesNot) {
    expect_like_script(
        "-P['sleep 0.1; cat ../inputs/a']\n-P['sleep 0.05; sed -i s/first/edited/ ../inputs/a']\n" +
        repeated(6, "-P[cat] -I[a]\n") +
        "-P['rm ../inputs/a']\n-P['cat ../inputs/a || echo gone']\n-P['echo ../inputs/*']\n-P['echo \"$@\"' "
        "../inputs/*]\n");
    expect_like_script(
        "-P['sleep 0.1; echo made >$OUT/x']\n-P['cat $OUT/x']\n-P['sleep 0.05; ls $OUT']\n-P['echo "
        ">$OUT/y']\n");
}

TEST_F(Sharing, ALaterTestSeesEarlierOutputs) {
    expect_like_script(
        "-P['sleep 0.05; echo made'] -O[made]\n-P['cat ../outputs/made']\n-P[cat] -I[../outputs/t2]\n");
}

TEST_F(Sharing, FoldersThatMove) {
    expect(0, "ln -s d root/inputs/link");
    expect_like_script(
        "-P['mkdir -p x/y; echo z >x/y/z; mv x w; cat w/y/z']\n-P['mv ../inputs/d w/y; find w | sort; mv w "
        "v; cat v/y/d/b']\n"
        "-P['mkdir ../inputs/d; find v ../inputs | sort']\n");
    expect_like_script(
        "-P['rm ../inputs/link; mkdir ../inputs/link; ls ../inputs/link']\n-P['cat ../inputs/link/b']\n");
}

TEST_F(Sharing, Hooks) {
    write_hook("replace", "rm -r ../inputs; mkdir ../inputs; echo \"$1\" >../inputs/a\n");
    write_hook("shout", "#!/bin/sh\ntr a-z A-Z <../outputs/$1 >tmp; mv tmp ../outputs/$1\n");
    expect_like_script(repeated(
        5, "-P[cat] -I[a]\n-S[replace 'v NN'] -P[cat] -I[a] -O[oNN] -X[shout oNN]\n-P['ls ../inputs']\n"));
}

TEST_F(Sharing, TheStateOfTheShell) {
    write_hook("enter", "# enter\nmkdir -p $dir\ncd $dir\n");
    write_hook("leave", "cd ..\n");
    write_hook("set", "export E=$v\nplain=p$v\numask 077\ngreet() {\n  echo hello $1 >greeting\n}\n");
    write_hook("use", "greet $plain\nunset E\n");
    expect_like_script(
        repeated(4, "-s[enter dir=wNN] -P['pwd; ls ..'] -x[leave]\n") +
        "-s[enter dir=stay] -P[pwd]\n-P[pwd]\n-x[leave] -P[pwd]\n-s[set v=1] -P['echo $E']\n-P[\"echo $plain "
        "\\$E; umask\"]\n"
        "setenv E 2\n-P['echo $E']\n-s[use] -P['cat greeting; echo ${E-unset}']\n-P['echo ${E-unset}']\n");
    write_hook("limit", "ulimit -n 50; set -f\n");
    expect_like_script("-s[limit]\n-P['ulimit -n; echo \"$2\"' ../inputs/*]\n");
    expect_like_script("-P[true; cd ../inputs; echo]\n-P['cat a']\n-P['echo new >a']\n-P['cat a']\n");
}

TEST_F(Sharing, ATestSeesTheRootAsItReallyIs) {
    expect(0,
           "cd root; ln -s a inputs/near; ln -s $PWD/inputs/a inputs/far; touch -d 2001-02-03 inputs/a "
           "inputs/d; chmod 640 inputs/a; echo beside >../beside");
    expect_like_script(
        "-P['echo >f']\n-P['pwd; cat ../../beside; find ../inputs | sort; stat -c \"%a %Y %h %N\" "
        "../inputs/a ../inputs/d; readlink ../inputs/far']\n"
        "-P['echo more >>../inputs/far; cat ../inputs/near']\n-P['pwd >where']\n-P['cd $(cat where) && cat "
        "../inputs/a']\n");
    expect_like_script(
        "-P['echo more >>" + folder().string() +
        "/root/inputs/a']\n-P[cat] -I[a]\n-P['ln ../inputs/a hard; echo x >>hard']\n-P[cat] -I[far]\n");
}

TEST_F(Sharing, FullPathsLeadToTheSameFiles) {
    if (shell("unshare -rm true").status != 0) GTEST_SKIP() << "nothing can be mounted here";
    write_hook("post", "cat res >>$TOP/root/outputs/$1\n");
    expect(0, "mkdir root/out");
    const std::string top = "setenv TOP " + folder().string() + "\n";
    expect_like_script(top +
                       "-P['echo good >res; pwd | md5sum'] -X[post t1]\n-P['echo more "
                       ">>$TOP/root/inputs/a']\n-P[cat] -I[a]\n");
    expect_like_script(top + repeated(3, "-P['echo NN >$TOP/root/out/res'] -F[../out/res|resNN]\n"));
}

TEST_F(Sharing, ALogByItsFullNameIsReal) {
    write("u", repeated(3, "-P['echo NN >>$LOG; echo >f']\n"));
    expect(1, "LOG=$PWD/root/log assay run u --exe root/prog --root root");
    EXPECT_EQ(read("root/log"), "0\n1\n2\n");
}

TEST_F(Sharing, AFileThatALaterTestNamesFromItsFolderIsPrivate) {
    if (shell("unshare -rm true").status != 0) GTEST_SKIP() << "nothing can be mounted here";
    write("u", "-P['test $A = 1 && echo good >$TOP/root/res; true']\n-P['cat ../res']\n");
    expect(0, "A=1 TOP=$PWD assay learn u --exe root/prog --root root");
    expect(1, "A=2 TOP=$PWD assay run u --exe root/prog --root root");
    write("u",
          "-D[perl] -P[-e 'open F, \">$ENV{OUT}/x\"; rename \"$ENV{OUT}/x\", \"res\" or die'] -F[res|res]\n");
    EXPECT_THAT(expect(0, "OUT=$PWD/outside assay learn u --exe root/prog --root root"),
                Not(HasSubstr("Died")));
}

TEST_F(Sharing, ALargeFolderIsPrivateToo) {
    write("root/build/data", "old\n");
    expect(0, "truncate -s 200M root/build/blob");
    expect_like_script(
        "-P[true] -B\n-P['echo new >>../build/data; echo x >>../build/../inputs/a']\n-P['mv ../build/data d; "
        "find ../build ../inputs | sort; cat d ../inputs/a']\n");
}

TEST_F(Sharing, ATestThatClearsItsTemporaryFolderCannotReachTheRoot) {
    for (const std::string first : {"-P['echo >f']\n", "-P[true] -B\n"}) {
        write("u", first + "-P['rm -rf \"$TMPDIR\"/*']\n");
        expect(1, "mkdir -p tmp; TMPDIR=$PWD/tmp timeout 60 assay learn u --exe root/prog --root root");
        EXPECT_EQ(read("root/inputs/a"), "first\n");
    }
}

TEST_F(Sharing, InputsWithTwoNames) {
    expect(0, "ln root/inputs/a root/inputs/again");
    expect_like_script("-P['echo more >>../inputs/a']\n-P[cat] -I[again]\n");
}

TEST_F(Sharing, InputsBehindALinkAreLeftAlone) {
    expect(0, "mv root/inputs data; ln -s $PWD/data root/inputs");
    for (const std::string first : {"-P[true]\n", "-P[true] -B\n"}) {
        write("u", first + "-P['echo more >>../inputs/a']\n-P[cat] -I[a]\n");
        EXPECT_THAT(expect(0, "rm -rf u.expected; assay learn u --exe root/prog --root root"),
                    HasSubstr("+more"));
        EXPECT_EQ(read("data/a"), "first\n");
    }
}

// Nothing is mounted over a root that holds the private copies.
TEST_F(Sharing, WithoutMountsAFullPathCostsNoInputAndGivesNoStaleFile) {
    const std::string learn =
        "mkdir -p root/tmp; TOP=$PWD TMPDIR=$PWD/root/tmp assay learn u --exe root/prog --root root";
    for (const std::string first : {"-P[true]\n", "-P[true] -B\n"}) {
        for (const std::string test :
             {"-P['echo more >>$TOP/root/inputs/a']\n", "-P['echo x >$TOP/root/scripts/f'] -F[f|f]\n"}) {
            write("u", first + test);
            EXPECT_THAT(expect(1, learn), HasSubstr("name it from the working folder"));
            EXPECT_EQ(read("root/inputs/a"), "first\n");
        }
    }
    write("u",
          "-P['pwd >where; echo more >>../inputs/a']\n-P['cd $(cat where) && pwd && cat ../inputs/a']\n");
    EXPECT_THAT(expect(0, "rm -r u.expected; " + learn),
                HasSubstr("+" + folder().string() + "/root/scripts\n        +first\n        +more"));
}

TEST_F(Sharing, ASelectedTestStillSeesWhatEarlierOnesDid) {
    write("u", "-P['echo more >>../inputs/a']\n-P[cat] -I[a]\n");
    EXPECT_THAT(
        expect(0, "assay learn u --exe root/prog --root root && assay run u::t2 --exe root/prog --root root"),
        EndsWith("1 passed, 0 failed, 0 skipped\n"));
    write("u", "-P['sleep ${SLOW-0}']\n-P[cat] -I[a]\n");
    expect(0,
           "assay learn u --prune --exe root/prog --root root && SLOW=100 timeout 20 assay run u::t2 --exe "
           "root/prog --root root --timeout 60");
}

TEST_F(Sharing, TestsThatOnlyUseOneNameRunSideBySide) {
    // Each waits until it has seen another one running.
    write_program("root/prog",
                  "#!/bin/sh\necho $1 >fixed; t=$(mktemp); rm $t\n"
                  "until [ $(grep -ls \"$MARK[x]\" /proc/[0-9]*/cmdline | wc -l) -gt 1 ]; do sleep 0.05; "
                  "done; sleep 0.5\n");
    const std::string mark = folder().filename();
    write("u", repeated(2, "-P[NN " + mark + "x] -F[fixed|fNN]\n"));
    expect(0, "MARK=" + mark + " assay learn u --exe root/prog --root root -j 2");
}

TEST_F(Sharing, ReadOnlyInputsAndAnOrdinaryUser) {
    const std::string as_user = geteuid() == 0 ? "setpriv --reuid 65534 --regid 65534 --clear-groups " : "";
    write("work/u",
          "-P['cat ../inputs/d/b >f; mkdir ro; echo x >ro/x; chmod 555 ro']\n-P['cat f ro/x; { echo "
          ">../inputs/a; } 2>/dev/null || echo denied']\n");
    expect(0,
           "cp \"$(command -v assay)\" work; mkdir work/tmp; chmod 777 work work/tmp; chmod 755 . root/prog; "
           "chmod -R a-w root/inputs");
    EXPECT_THAT(expect(0, "cd work; TMPDIR=$PWD/tmp " + as_user +
                              "./assay learn u --exe ../root/prog --root ../root"),
                HasSubstr("+second\n        +x\n"));
    EXPECT_EQ(expect(0, "chmod -R u+w root; ls -A work/tmp"), "");
}

TEST_F(Sharing, AnyMixOfFileOperations) {
    check(12, [&] {
        const auto path = [] {
            return one_of({"f", "g", "w", "w/x", "w/y", "v", "v/x", "l", "../inputs/a", "../inputs/d",
                           "../inputs/d/b", "../top"});
        };
        std::string universe;
        for (int test = 0; test < 40; ++test) {
            universe += "-P['";
            for (int step = below(3); step >= 0; --step) {
                const std::string first = path();
                const std::string number = std::to_string(test);
                universe +=
                    one_of({"cat " + first, "cat " + first, "ls " + first, "echo " + number + " >" + first,
                            "echo " + number + " >>" + first, "rm -r " + first, "mkdir " + first,
                            "rmdir " + first, "mv " + first + " " + path(), "cp " + first + " " + path(),
                            "ln -s " + first + " l", "chmod +x " + first, "stat -c %a%F%h " + first,
                            "find . ../inputs | sort", "sleep 0.01"}) +
                    "; echo $?; ";
            }
            universe += "']\n";
        }
        const Ran ran = against_script(universe);
        EXPECT_EQ(ran.status, 0) << universe << ran.output;
    });
}

}  // namespace
