#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace infercheck::compile {

struct Symbols {
  bool defines(const std::string& symbol) const;

  /// Sorted hashes: the names of a large tree's inline functions would fill hundreds of megabytes.
  std::vector<std::size_t> defined;
  /// Without the weak ones, which may stay undefined.
  std::vector<std::string> needed;
};

/// The global symbols of a 64-bit ELF object. Throws Error if it is not one.
Symbols read_symbols(const std::filesystem::path& object);

/// Whether the library calls something that tells it of the environment, files, the clock or chance.
bool looks_outside(const std::filesystem::path& library);

/// What a worker has for its plugins: the host, the sanitizers' runtime and the C and C++ libraries.
class WorkerSymbols {
 public:
  /// `list` names the file in the share folder that has the program's own.
  explicit WorkerSymbols(const std::string& list);
  bool contains(const std::string& symbol) const;

 private:
  std::string host_;
};

std::string demangle(const std::string& symbol);

/// The name that its definition must spell: `Infer` for `ops::Rule<int>::Infer(Context*)`.
std::string unqualified_name(const std::string& symbol);

}  // namespace infercheck::compile
