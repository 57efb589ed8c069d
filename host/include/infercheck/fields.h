#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

// How the host learns the names of the tiling data, so that it can show them.
namespace infercheck::host {

struct FieldType {
  enum Kind : std::uint8_t { kOther, kSigned, kUnsigned, kReal };

  Kind kind;
  std::uint32_t width;
};

template <typename T>
inline constexpr FieldType kFieldType{std::is_floating_point_v<T>                ? FieldType::kReal
                                      : std::is_signed_v<T> || std::is_enum_v<T> ? FieldType::kSigned
                                      : std::is_unsigned_v<T>                    ? FieldType::kUnsigned
                                                                                 : FieldType::kOther,
                                      sizeof(T)};

/// For a plain struct: the function that tells its members, once it is filled.
using FieldLister = void (*)(const void* data);

/// Clang calls these for each line that it would print of a struct.
struct MemberNotes {
  static void open(const char* name);
  static void close();
  static void add(const char* name, FieldType type, const void* values, std::size_t count);

  void operator()(const char* /*format*/) const {}
  void operator()(const char* format, const char* /*indent*/) const {
    if (format[2] == '}') close();
  }
  void operator()(const char*, const char*, const char*) const {}
  void operator()(const char*, const char*, const char*, const char* name) const { open(name); }
  template <typename T>
  void operator()(const char*, const char*, const char*, const char* name, T value) const {
    using Pointee = std::remove_pointer_t<T>;
    if constexpr (std::is_array_v<Pointee>) {
      using Item = std::remove_all_extents_t<Pointee>;
      add(name, kFieldType<Item>, value, sizeof(Pointee) / sizeof(Item));
    } else {
      add(name, kFieldType<T>, &value, 1);
    }
  }
  template <typename T>
  void operator()(const char* format, const char* indent, const char* type, const char* name,
                  std::size_t /*bits*/, T value) const {
    (*this)(format, indent, type, name, value);
  }
};

template <typename T>
#ifdef __clang__
__attribute__((no_sanitize("address", "coverage", "undefined")))
#endif
void list_members([[maybe_unused]] const void* data) {
#if defined(INFERCHECK_TILING) && defined(__clang__)
  const MemberNotes notes;
  if constexpr (std::is_class_v<T>) __builtin_dump_struct(static_cast<const T*>(data), notes);
#endif
}

}  // namespace infercheck::host
