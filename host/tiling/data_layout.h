#pragma once

#include <memory>
#include <string>
#include <vector>

#include "register/tilingdata_base.h"

namespace infercheck::host {

/// The fields of a struct that BEGIN_TILING_DATA_DEF makes, and its buffer.
struct DataLayout {
  struct Field {
    const char* name;
    std::size_t offset;
    FieldType type;
    std::size_t count;
    /// For a struct: how far it lies from its owner, which holds of a copy too. Otherwise 0.
    std::ptrdiff_t member = 0;
  };

  static void move_to(optiling::TilingDef& data, std::uint8_t* buffer);
  /// Tells MemberNotes of each field.
  static void list(const optiling::TilingDef& data);

  std::vector<Field> fields;
  std::shared_ptr<std::uint8_t[]> own_buffer;
};

/// Starts to collect the names of a call's data, or with false stops.
void watch_fields(bool is_on);
/// The struct that the function has laid over the data.
void note_plain_struct(FieldLister lister);
/// `name=value, ...` for what the call has saved; empty if it named nothing.
std::string describe_fields(const void* data);

}  // namespace infercheck::host
