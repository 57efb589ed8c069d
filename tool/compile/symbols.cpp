#include "tool/compile/symbols.h"

#include <cxxabi.h>
#include <dlfcn.h>
#include <elf.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "core/cxx/directives.h"
#include "core/cxx/source.h"
#include "core/error.h"
#include "tool/system/files.h"
#include "tool/system/installation.h"

namespace infercheck::compile {

Symbols read_symbols(const std::filesystem::path& object) {
  const std::string bytes = system::read_bytes(object);
  const auto require = [&](bool holds) {
    if (!holds) throw Error(object.string() + " is damaged: delete it and run again");
  };
  const auto read = [&]<typename Entry>(Entry entry, std::size_t table, std::size_t index) {
    require(table < bytes.size() && (index + 1) * sizeof entry <= bytes.size() - table);
    std::memcpy(&entry, bytes.data() + table + index * sizeof entry, sizeof entry);
    return entry;
  };
  require(bytes.starts_with(ELFMAG));
  const auto header = read(Elf64_Ehdr(), 0, 0);
  // Past 65,279 sections, the count moves to the first section's size.
  const std::size_t sections =
      header.e_shnum != 0 ? header.e_shnum : read(Elf64_Shdr(), header.e_shoff, 0).sh_size;
  Symbols symbols;
  for (std::size_t section = 0; section < sections; ++section) {
    const auto table = read(Elf64_Shdr(), header.e_shoff, section);
    if (table.sh_type != SHT_SYMTAB) continue;
    const std::size_t names = read(Elf64_Shdr(), header.e_shoff, table.sh_link).sh_offset;
    for (std::size_t index = table.sh_info; index < table.sh_size / sizeof(Elf64_Sym); ++index) {
      const auto symbol = read(Elf64_Sym(), table.sh_offset, index);
      require(names + symbol.st_name < bytes.size());
      const char* name = bytes.c_str() + names + symbol.st_name;
      if (symbol.st_shndx != SHN_UNDEF) {
        symbols.defined.push_back(std::hash<std::string_view>()(name));
      } else if (ELF64_ST_BIND(symbol.st_info) != STB_WEAK) {
        symbols.needed.emplace_back(name);
      }
    }
  }
  std::ranges::sort(symbols.defined);
  return symbols;
}

bool Symbols::defines(const std::string& symbol) const {
  return std::ranges::binary_search(defined, std::hash<std::string_view>()(symbol));
}

bool looks_outside(const std::filesystem::path& library) {
  constexpr std::string_view kFunctions =
      " getenv secure_getenv environ __environ open open64 openat __open_2 fopen fopen64 freopen opendir "
      "access "
      "stat stat64 lstat __xstat realpath readlink getcwd dlopen __wrap_dlopen __wrap_readlink popen system "
      "fork socket syscall time clock "
      "clock_gettime gettimeofday getrandom getpid getuid gethostname uname sysconf pthread_create ";
  return std::ranges::any_of(read_symbols(library).needed, [&](const std::string& symbol) {
    return mentions(kFunctions, " " + symbol + " ") ||
           std::ranges::any_of(std::initializer_list{"fstream", "filebuf", "filesystem", "chrono",
                                                     "random_device", "St6thread"},
                               [&](const char* part) { return mentions(symbol, part); });
  });
}

WorkerSymbols::WorkerSymbols(const std::string& list)
    : host_("\n" + system::read_bytes(system::share_dir() / list)) {}

bool WorkerSymbols::contains(const std::string& symbol) const {
  // The last four come from the linker.
  for (const char* prefix : {"__asan_", "__ubsan_", "__sanitizer_", "__sancov_", "__start_", "__stop_",
                             "__dso_handle", "_GLOBAL_OFFSET_TABLE_"}) {
    if (symbol.starts_with(prefix)) return true;
  }
  // Namespace infercheck, which a user's model calls into.
  for (const char* prefix :
       {"_ZN10infercheck", "_ZNK10infercheck", "_ZTIN10infercheck", "_ZTVN10infercheck"}) {
    if (symbol.starts_with(prefix)) return true;
  }
  // A search from libstdc++ also covers what it needs: libm, libc and libgcc_s.
  static void* const runtime = dlopen("libstdc++.so.6", RTLD_LAZY);
  return dlsym(runtime, symbol.c_str()) != nullptr || mentions(host_, "\n" + symbol + " ");
}

std::string demangle(const std::string& symbol) {
  char* readable =
      symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr) : nullptr;
  std::string name = readable == nullptr ? symbol : readable;
  std::free(readable);
  return name;
}

std::string unqualified_name(const std::string& symbol) {
  const std::string name = demangle(symbol);
  // The definition of an operator spells no more than that word.
  if (find_identifier(name, "operator") != kNowhere) return "operator";
  std::string plain;
  int depth = 0;
  for (const char c : name) {
    if (c == '(' && depth == 0) break;
    depth += int(c == '<' || c == '[');
    if (depth == 0) plain += c;
    depth -= int(c == '>' || c == ']');
  }
  std::string_view last;
  for (std::size_t at = 0; at < plain.size();) {
    if (const std::string_view word = next_word(plain, at); !word.empty()) last = word;
  }
  return std::string(last);
}

}  // namespace infercheck::compile
