#pragma once

#include <cstddef>
#include <mutex>
#include <string>
#include <string_view>

namespace infercheck::report {

/// The bar's line, for a terminal of `width` columns (at least 1).
std::string render_progress(std::string_view title, double fraction, std::string_view detail,
                            std::size_t width);

/// A bar on standard error, if that is a terminal; erased on destruction. Threads may share it.
class ProgressBar {
 public:
  explicit ProgressBar(std::string title);
  ~ProgressBar();

  /// `fraction` runs from 0 to 1.
  void update(double fraction, std::string_view detail);

 private:
  std::string title_;
  bool visible_;
  std::mutex mutex_;
};

}  // namespace infercheck::report
