#include "core/text/json_limits.h"

#include <vector>

#include "core/error.h"

namespace infercheck {

void require_modest_json(std::string_view json) {
  constexpr std::size_t kDeepest = 64;
  constexpr int kMostKeys = 1000;
  std::vector<int> keys_by_level{0};
  bool in_string = false;
  for (std::size_t at = 0; at < json.size(); ++at) {
    const char c = json[at];
    if (c == '"') in_string = !in_string;
    if (c == '\\') ++at;
    if (in_string) continue;
    if (c == '[' || c == '{') keys_by_level.push_back(0);
    if ((c == ']' || c == '}') && keys_by_level.size() > 1) keys_by_level.pop_back();
    if (keys_by_level.size() > kDeepest + 1) throw Error("it nests too deeply; the limit is 64 levels");
    if (c == ':' && ++keys_by_level.back() > kMostKeys)
      throw Error("an object has too many keys; the limit is 1000");
  }
}

}  // namespace infercheck
