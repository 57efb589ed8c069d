#include "tool/compile/header_map.h"

#include <bit>
#include <cstdint>
#include <vector>

#include "core/text/spelling.h"

namespace infercheck::compile {

std::string header_map(const std::map<std::string, std::string>& files) {
  constexpr std::uint32_t kHeaderWords = 6;
  const std::uint32_t buckets = std::bit_ceil(2 * files.size() + 1);
  const std::uint32_t size = 4 * (kHeaderWords + 3 * buckets);
  std::vector<std::uint32_t> words = {0x686D6170, 1, size, std::uint32_t(files.size()), buckets, 0};
  words.resize(size / 4);
  std::string strings("\0\0", 2);
  for (const auto& [spelling, file] : files) {
    std::uint32_t bucket = 0;
    for (const char c : spelling) bucket += to_lower(c) * 13;
    while (words[kHeaderWords + 3 * (bucket % buckets)] != 0) ++bucket;
    std::uint32_t* entry = &words[kHeaderWords + 3 * (bucket % buckets)];
    entry[0] = strings.size();
    entry[1] = 1;
    entry[2] = strings.append(spelling.c_str(), spelling.size() + 1).size();
    strings.append(file.c_str(), file.size() + 1);
  }
  return std::string(reinterpret_cast<const char*>(words.data()), size) + strings;
}

}  // namespace infercheck::compile
