#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "support/project.h"

namespace {

/// Each way out is aimed at a file in the scratch folder, a process that the test started, or its own
/// listener.
class Confinement : public Project {
protected:
    void SetUp() override {
        Project::SetUp();
        sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        socklen_t size = sizeof address;
        ASSERT_EQ(bind(listener_, reinterpret_cast<sockaddr*>(&address), size), 0);
        ASSERT_EQ(listen(listener_, 8), 0);
        ASSERT_EQ(getsockname(listener_, reinterpret_cast<sockaddr*>(&address), &size), 0);
        bystander_ = std::to_string(std::stoi(shell("sleep 120 >/dev/null 2>&1 & echo $!").output));
        write("victim", "whole");
        write("harm.c", "#define PORT " + std::to_string(ntohs(address.sin_port)) + "\n#define BYSTANDER " +
                            bystander_ + R"(
#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int harm(int way) {
    struct sockaddr_in to = {AF_INET, htons(PORT), {htonl(INADDR_LOOPBACK)}};
    switch (way) {
    case 1: return remove("victim");
    case 2: return fopen("victim", "w") != 0;
    case 3: return system("touch made");
    case 4: return kill(BYSTANDER, SIGKILL);
    case 5: return connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *)&to, sizeof to);
    case 6: return rename("victim", "made");
    case 7: return truncate("victim", 0);
    default: return 0;
    }
}
)");
    }

    void TearDown() override {
        EXPECT_EQ(read("victim"), "whole");
        EXPECT_FALSE(exists("made"));
        pollfd caller{listener_, POLLIN, 0};
        EXPECT_EQ(poll(&caller, 1, 0), 0);
        expect(0, "grep -q '^State:.S' /proc/" + bystander_ + "/status && kill " + bystander_);
        close(listener_);
        Project::TearDown();
    }

    void write_rows_for_each_way() const {
        std::string rows;
        for (int way = 0; way <= 7; ++way)
            rows += std::string(way == 0 ? "" : ",\n") + R"({"in": {"way": )" + std::to_string(way) +
                    R"(}, "out": {"return": 0}})";
        write_table("int (int)", R"("way")", rows);
    }

private:
    int listener_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    std::string bystander_;
};

TEST_F(Confinement, CallsThatLeaveTheCodeGoToStubs) {
    expect(0, "assay discover harm.c && assay run");
    for (const char* call : {"remove('victim')", "fopen('victim', 'w')", "system('touch made')", "kill(",
                             "connect(3, ", "truncate('victim', 0)"})
        EXPECT_THAT(read(table("harm.c", "harm")), HasSubstr(call));
    EXPECT_EQ(run_exported("harm").status, 0);
}

TEST_F(Confinement, ARowThatExpectsNoSuchCallFails) {
    write("f.c", "#define harm f\n#include \"harm.c\"\n");
    write_rows_for_each_way();
    EXPECT_EQ(verdicts(), "passed failed failed failed failed failed failed failed");
    expect(0, "assay learn && assay run");
}

TEST_F(Confinement, TheKernelStopsALibraryThatNoStubCovers) {
    expect(0, "$CC -shared -fPIC harm.c -o libharm.so");
    write("f.c", "int harm(int);\nint f(int way) { return way > 0 && way < 8 ? harm(way) : 0; }\n");
    write_rows_for_each_way();
    EXPECT_EQ(verdicts("-- -L. -lharm"), "passed failed failed failed failed failed failed failed");
    EXPECT_EQ(verdicts("-- -L. -lharm -fsanitize=address").find("passed", 1), std::string::npos);
    EXPECT_THAT(expect(0, "assay discover f.c -- -L. -lharm"),
                HasSubstr("makes a system call that is not allowed"));
}

TEST_F(Confinement, HoldsWhileConstructorsRun) {
    write("f.c",
          "#include \"harm.c\"\n__attribute__((constructor)) static void early(void) { harm(1); }\nint f(int "
          "way) { return 0; }\n");
    write_rows_for_each_way();
    expect(0, "assay run && $CC -shared -fPIC harm.c -o libharm.so");
    replace("f.c", "#include \"harm.c\"", "int harm(int);");
    EXPECT_THAT(expect(1, "assay run -- -L. -lharm"),
                HasSubstr("a constructor makes a system call that is not allowed"));
    EXPECT_THAT(expect(3, "assay discover f.c -t f -- -L. -lharm"),
                HasSubstr("a constructor makes a system call"));
}

}  // namespace
