#include <string_view>

#include "host/runtime/site.h"
#include "host/tiling/notes.h"

// host/instrument_tiling.rsp has the compiler report each unsigned wrap and each implicit truncation, and
// host/intercept.rsp sends the reports here. Most are meant, or are a negative number in an unsigned
// variable. The ones that are noted are sizes that 32 bits cannot hold.
namespace infercheck::host {
namespace {

struct SanitizedType {
  std::uint16_t kind;
  /// The logarithm of the width, above one bit for the sign.
  std::uint16_t info;

  unsigned bits() const { return 1U << (info >> 1); }
};

struct Check {
  const char* file;
  std::uint32_t line;
  std::uint32_t column;
  const SanitizedType* type;
  /// Only for a conversion.
  const SanitizedType* result;
};

[[gnu::always_inline]] inline void note_lost_size(const Check& check) {
  // The user's files are named from the root. Hashes and random numbers in other headers wrap by design.
  const std::string_view file = check.file;
  if (file.starts_with('/') && !file.starts_with("/proc/self/cwd/")) return;
  if (taking_notes && tiling_notes().size_lost == kNoSite) tiling_notes().size_lost = current_site();
}

bool is_size(std::uintptr_t operand) { return operand <= INT32_MAX; }

}  // namespace

extern "C" {

void __wrap___ubsan_handle_mul_overflow(const Check* check, std::uintptr_t left, std::uintptr_t right) {
  if (check->type->bits() == 32 && is_size(left) && is_size(right)) note_lost_size(*check);
}
void __wrap___ubsan_handle_add_overflow() {}
void __wrap___ubsan_handle_sub_overflow() {}
void __wrap___ubsan_handle_negate_overflow() {}

void __wrap___ubsan_handle_implicit_conversion(const Check* check, std::uintptr_t from) {
  // A larger number is a sentinel, or was negative.
  constexpr std::uintptr_t kLargestSize = std::uintptr_t{1} << 56;
  if (check->type->bits() == 64 && check->result->bits() == 32 && from > INT32_MAX && from < kLargestSize &&
      from != UINT32_MAX)
    note_lost_size(*check);
}

}  // extern "C"

}  // namespace infercheck::host
