#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "tool/cache/build_cache.h"

namespace infercheck::compile {

/// Where the user keeps CANN's libraries for tiling. Empty for one that is not given.
struct CheckoutPaths {
  fs::path opbase;
  fs::path asc_devkit;

  bool operator==(const CheckoutPaths&) const = default;
};

/// Throws Error unless each that is given is what it should be.
void require_checkouts(const CheckoutPaths& paths);

/// The templates of opbase's atvoss, and asc-devkit's tiling of the kernel libraries. Threads may share it.
class Checkouts {
 public:
  Checkouts(CheckoutPaths paths, const cache::Cache& cache) : paths_(std::move(paths)), cache_(cache) {}

  /// Throws Error if asc-devkit's generated header cannot be made.
  const std::vector<std::string>& include_dirs();
  /// What makes Clang read those of their headers that only GCC accepts in a form that it does too.
  const std::vector<std::string>& remappings();
  /// Whether the header takes so long to compile that it is worth precompiling.
  bool is_large(std::string_view header) const;
  /// Empty if neither has it.
  std::string find_header(const std::string& spelling);
  const std::vector<std::string>& sources();
  bool holds(std::string_view file) const;

  /// The setting that would supply a header; empty if none would.
  std::string advise_on(std::string_view spelling) const;

 private:
  std::string generate_kernel_tiling() const;

  const CheckoutPaths paths_;
  const cache::Cache& cache_;
  std::once_flag dirs_made_;
  std::vector<std::string> include_dirs_;
  std::once_flag remapped_;
  std::vector<std::string> remappings_;
  std::once_flag sources_listed_;
  std::vector<std::string> sources_;
};

}  // namespace infercheck::compile
