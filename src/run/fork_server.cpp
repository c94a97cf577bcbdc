#include "run/fork_server.h"

#include <elf.h>
#include <fcntl.h>
#include <sys/socket.h>

#include <cstring>

#include "cc/protocol.h"

namespace assay {
namespace {

template <class Header>
Header read_header(int file, std::size_t offset) {
    Header header{};
    const std::string bytes = read_from(file, offset, sizeof header);
    std::memcpy(&header, bytes.data(), bytes.size());
    return header;
}

}  // namespace

bool ForkServer::is_offered_by(const fs::path& program) {
    constexpr std::size_t longest_names = 65536;
    const Descriptor file(open(program.c_str(), O_RDONLY | O_CLOEXEC));
    const auto header = read_header<Elf64_Ehdr>(file.number(), 0);
    if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64)
        return false;
    const auto names =
        read_header<Elf64_Shdr>(file.number(), header.e_shoff + (header.e_shstrndx * sizeof(Elf64_Shdr)));
    return read_from(file.number(), names.sh_offset, std::min(names.sh_size, longest_names))
        .contains(ASSAY_FORK_SECTION);
}

std::optional<ForkServer> ForkServer::start(Command command) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) return std::nullopt;
    Descriptor line(ends[0]);
    Descriptor far_end(ends[1]);
    // The program drops everything from the first of these on. With the second, no copy has to bind symbols.
    command.environment.emplace_back(ASSAY_FORK_VARIABLE);
    if (std::getenv("LD_BIND_NOW") == nullptr) command.environment.emplace_back("LD_BIND_NOW=1");
    Result<Process> process = Process::start(command, {no_input(), no_input(), far_end.number()});
    far_end = Descriptor();
    if (!process) return std::nullopt;
    ForkServer server(std::move(*process), std::move(line));
    if (!is_readable_within(server.ending(), std::chrono::seconds(5)) || !server.status())
        return std::nullopt;
    return server;
}

ForkServer::~ForkServer() {
    if (!line_) return;
    line_ = Descriptor();
    process_.ends_within(std::chrono::seconds(1));
}

bool ForkServer::launch(const Strings& arguments, const std::array<int, 3>& streams) {
    std::string text;
    for (const std::string& argument : arguments) text.append(argument).push_back('\0');
    if (text.size() > assay_most_argument_bytes) return false;
    iovec content{text.data(), text.size()};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof streams)> control{};
    msghdr message{.msg_iov = &content,
                   .msg_iovlen = 1,
                   .msg_control = control.data(),
                   .msg_controllen = control.size()};
    cmsghdr* rights = CMSG_FIRSTHDR(&message);
    *rights = {.cmsg_len = CMSG_LEN(sizeof streams), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    std::memcpy(CMSG_DATA(rights), streams.data(), sizeof streams);
    return sendmsg(line_.number(), &message, MSG_NOSIGNAL) >= 0;
}

std::optional<Status> ForkServer::status() {
    int status = 0;
    if (recv(line_.number(), &status, sizeof status, 0) != sizeof status) return std::nullopt;
    return Status::of(status);
}

ForkServer* ForkServers::launch(const Command& command, const std::array<int, 3>& streams) {
    constexpr std::size_t most_servers = 32;
    if (has_failed_) return nullptr;
    if (command.environment != environment_ || command.folder != folder_) {
        // A server pays only if the next command is like this one.
        const bool is_first = folder_.empty();
        environment_ = command.environment;
        folder_ = command.folder;
        clear();
        if (!is_first) return nullptr;
    }
    auto found = by_argument_count_.find(command.arguments.size());
    if (found == by_argument_count_.end()) {
        if (by_argument_count_.size() == most_servers) return nullptr;
        std::optional<ForkServer> server = ForkServer::start(command);
        has_failed_ = !server;
        if (has_failed_) return nullptr;
        found = by_argument_count_.emplace(command.arguments.size(), std::move(*server)).first;
    }
    if (found->second.launch(command.arguments, streams)) return &found->second;
    by_argument_count_.erase(found);
    return nullptr;
}

}  // namespace assay
