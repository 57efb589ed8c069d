#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace infercheck::report {

/// Throws Error if the file could not be written, or is a source, a case file or a configuration. It leaves
/// nothing behind.
void require_writable(const std::filesystem::path& file);

/// Where a command's reports go. If one goes to standard output, then for as long as this lives everything
/// else that is printed goes to standard error.
class Destinations {
 public:
  /// Throws Error if a file is unwritable, is a baseline, is named twice, or is one of `others`, which the
  /// run reads or writes too.
  explicit Destinations(std::vector<std::filesystem::path> files,
                        const std::vector<std::filesystem::path>& others = {});
  Destinations(const Destinations&) = delete;
  Destinations& operator=(const Destinations&) = delete;
  ~Destinations();

  /// Writes `render(index)` to each file that it can, and adds to `errors` for the others. An empty path is
  /// no report. Call it before printing, since the terminal's reader may have gone.
  void write(const std::function<std::string(std::size_t)>& render, std::vector<std::string>& errors) const;

 private:
  std::vector<std::filesystem::path> files_;
  /// The real standard output while it is set aside, or -1.
  int output_ = -1;
};

}  // namespace infercheck::report
