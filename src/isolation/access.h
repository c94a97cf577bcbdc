#pragma once

#include <linux/seccomp.h>

#include <cstdint>
#include <string>
#include <vector>

namespace assay {

/// What a system call is about to do with a path.
enum class PathUse : std::uint8_t {
    Look,
    List,
    Make,    ///< It fails if the path exists.
    Change,  ///< It fails unless the path exists, and so do the next two.
    Remove,
    MoveAway,
    Write,      ///< It makes the file or changes it.
    Overwrite,  ///< The same, whatever it held.
    Share,      ///< No file, but something else that tests can share, such as a port.
    Unknown,    ///< It cannot be followed.
};

struct Access {
    PathUse use = PathUse::Look;
    std::string path;  ///< Absolute, but with its links and `..` as they were given.
    bool follows_link = true;
    bool is_given_whole = false;  ///< The caller itself gave it from the top.
    bool is_arrival = false;      ///< What is moved here can be a whole tree.
};

enum class GateScope : std::uint8_t { Writes, Everything };

/// The filter that makes such calls wait, in the kernel's form. Empty if it cannot be made.
const std::string& filter_for(GateScope scope);

/// Reads the arguments of a waiting call. One that concerns no file gives nothing.
std::vector<Access> accesses_of(const seccomp_notif& call);

/// Devices, and the kernel's own files.
bool is_special(std::string_view path);

/// Whether `path` is `folder` or lies below it.
bool is_within(std::string_view path, std::string_view folder);

}  // namespace assay
