#include "support/spool.h"

#include <fcntl.h>
#include <unistd.h>

namespace assay {

Result<Extent> Spool::add(std::string_view record) {
    if (!file_) {
        std::error_code error;
        std::string name = fs::temp_directory_path(error) / "assay-XXXXXX";
        file_ = Descriptor(mkostemp(name.data(), O_CLOEXEC));
        if (!file_) return fail("cannot make a temporary file: " + last_system_error());
        unlink(name.c_str());
    }
    if (!write_all(file_.number(), record))
        return fail("cannot write a temporary file: " + last_system_error());
    return Extent{std::exchange(size_, size_ + record.size()), record.size()};
}

}  // namespace assay
