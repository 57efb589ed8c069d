#include "tool/worker/statics.h"

#include <cxxabi.h>
#include <dlfcn.h>
#include <link.h>
#include <sanitizer/asan_interface.h>

#include <array>
#include <cstdlib>
#include <memory>

namespace infercheck::worker {
namespace {

/// Empty for what is no variable of the source, such as the flag that guards a static's initialisation.
std::string variable_at(const volatile void* address) {
  std::array<char, 1024> symbol{};
  void* begin = nullptr;
  std::size_t size = 0;
  void* const place = const_cast<void*>(address);
  const std::string_view kind = __asan_locate_address(place, symbol.data(), symbol.size(), &begin, &size);
  if (kind != "global" ||
      static_cast<std::size_t>(static_cast<char*>(place) - static_cast<char*>(begin)) >= size)
    return "";
  const std::unique_ptr<char, decltype(&std::free)> readable(
      abi::__cxa_demangle(symbol.data(), nullptr, nullptr, nullptr), std::free);
  const std::string name = readable != nullptr && symbol[0] == '_' ? readable.get() : symbol.data();
  const std::string unqualified = name.substr(0, name.find("[abi:"));
  return unqualified.substr(unqualified.rfind(':') + 1);
}

}  // namespace

StaticStorage::StaticStorage(const void* address) {
  Dl_info library{};
  if (address == nullptr || dladdr(address, &library) == 0) return;
  const auto* base = static_cast<const char*>(library.dli_fbase);
  const auto* header = static_cast<const ElfW(Ehdr)*>(library.dli_fbase);
  for (const auto& segment :
       std::span(reinterpret_cast<const ElfW(Phdr)*>(base + header->e_phoff), header->e_phnum)) {
    if (segment.p_type != PT_LOAD || (segment.p_flags & PF_W) == 0) continue;
    const std::size_t first = segment.p_vaddr / sizeof(std::uint64_t);
    const std::size_t end =
        (segment.p_vaddr + segment.p_memsz + sizeof(std::uint64_t) - 1) / sizeof(std::uint64_t);
    segments_.emplace_back(reinterpret_cast<const std::uint64_t*>(base) + first, end - first);
    for (const std::uint64_t word : segments_.back()) copy_.push_back(word);
  }
}

std::vector<std::string> StaticStorage::take_changes() {
  std::vector<std::string> names;
  std::uint64_t* copy = copy_.data();
  for (const Words words : segments_) {
    for (std::size_t i = 0; i < words.size(); ++i, ++copy) {
      if (words[i] == *copy) continue;
      *copy = words[i];
      // Finding a name is slow, and a table changes in many words at once.
      constexpr std::size_t kMostNames = 32;
      if (names.size() < kMostNames) names.push_back(variable_at(&words[i]));
    }
  }
  std::erase(names, "");
  return names;
}

}  // namespace infercheck::worker
