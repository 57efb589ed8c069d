#include "tool/system/installation.h"

#include <glib.h>

#include <cstdlib>
#include <string>
#include <vector>

#include "core/error.h"
#include "core/text/spelling.h"
#include "tool/system/files.h"
#include "tool/system/process.h"

namespace infercheck::system {
namespace {

constexpr int kOldestClang = 22;
constexpr int kNewestClang = 30;
/// The version that built the worker, whose sanitizer runtime the plugins call.
constexpr int kOwnClang = __clang_major__;

/// The nearest folder above the program with our files: tests and workers lie deeper than `bin`.
fs::path prefix() {
  static const fs::path found = [] {
    const fs::path program = fs::read_symlink("/proc/self/exe");
    for (fs::path folder = program.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
      std::error_code unreadable;
      if (fs::is_directory(folder / "share/infercheck", unreadable)) return folder;
    }
    throw Error("the installation is incomplete: there is no share/infercheck above " + program.string());
  }();
  return found;
}

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

fs::path find_program(const std::string& name) {
  char* found = g_find_program_in_path(name.c_str());
  fs::path program = found == nullptr ? fs::path() : fs::absolute(found);
  g_free(found);
  return program;
}

/// 0 if it is not Clang. A name with the version in it saves starting the compiler.
int clang_version(const fs::path& compiler) {
  constexpr std::string_view kVersioned = "clang++-";
  const std::string name = compiler.filename();
  if (name.starts_with(kVersioned)) return std::atoi(name.c_str() + kVersioned.size());
  return std::atoi(
      run({.arguments = {compiler, "-E", "-P", "-x", "c", "-"}, .input = "__clang_major__"}).output.c_str());
}

[[noreturn]] void ask_to_install(const std::string& problem, int version) {
  const std::string number = std::to_string(version);
  throw Error(problem + " (on Debian or Ubuntu: apt install clang-" + number + " lld-" + number + " llvm-" +
              number + "; without root: conda-forge's clangxx, lld and llvm-tools, with DIR/bin on PATH)");
}

fs::path find_tool(const fs::path& compiler, const std::string& name, int version) {
  for (const std::string& candidate : {(fs::canonical(compiler).parent_path() / name).string(),
                                       name + "-" + std::to_string(version), name}) {
    if (fs::path tool = find_program(candidate); !tool.empty()) return tool;
  }
  ask_to_install(name + " is not installed", version);
}

/// A conda environment has its own, which is newer than the system's.
fs::path find_own_runtime(const fs::path& compiler) {
  const fs::path folder = fs::canonical(compiler).parent_path().parent_path() / "lib";
  std::error_code unreadable;
  return fs::exists(folder / "libstdc++.so.6", unreadable) ? folder : fs::path();
}

Toolchain find_toolchain() {
  const std::string chosen = setting("INFERCHECK_CLANG");
  std::vector<std::string> names = {"clang++-" + std::to_string(kOwnClang)};
  for (int version = kNewestClang; version >= kOldestClang; --version) {
    names.push_back("clang++-" + std::to_string(version));
  }
  names.emplace_back("clang++");
  if (!chosen.empty()) names = {chosen};

  for (const std::string& name : names) {
    const fs::path compiler = find_program(name);
    const int version = compiler.empty() ? 0 : clang_version(compiler);
    if (version < kOldestClang) continue;
    const fs::path linker = find_tool(compiler, "ld.lld", version);
    return {compiler, linker, find_tool(compiler, "llvm-symbolizer", version), find_own_runtime(compiler),
            stamp(compiler) + stamp(linker)};
  }
  ask_to_install(chosen.empty() ? "Clang 22 or later is not on PATH"
                                : "INFERCHECK_CLANG names " + chosen + ", which is not Clang 22 or later",
                 kOwnClang);
}

}  // namespace

fs::path share_dir() { return prefix() / "share/infercheck"; }

fs::path libexec_dir() { return prefix() / "libexec/infercheck"; }

fs::path default_cache_dir() {
  const std::string chosen = setting("INFERCHECK_CACHE_DIR");
  return chosen.empty() ? fs::path(g_get_user_cache_dir()) / "infercheck" : fs::absolute(chosen);
}

std::string stamp(const fs::path& program) {
  return fs::canonical(program).string() + " " + std::to_string(fs::file_size(program)) + " " +
         std::to_string(fs::last_write_time(program).time_since_epoch().count()) + "\n";
}

const Toolchain& toolchain() {
  static const Toolchain found = find_toolchain();
  return found;
}

const std::vector<std::string>& host_include_dirs() {
  static const std::vector<std::string> kFolders = [] {
    const fs::path host = fs::canonical(share_dir() / "host");
    std::vector<std::string> folders = split(read_bytes(host / "include_roots.txt"), "\n");
    for (std::string& folder : folders) folder = host / folder;
    return folders;
  }();
  return kFolders;
}

}  // namespace infercheck::system
