#pragma once

#include <cstddef>
#include <vector>

#include "core/signature.h"
#include "exe_graph/runtime/runtime_attrs.h"
#include "host/runtime/block.h"

namespace infercheck::host {

/// A node's attributes, packed as CANN packs them: in one buffer, with no type tags and no padding.
class Attributes {
 public:
  explicit Attributes(const Signature& signature);

  void lay_out(const Case& c, std::int64_t poison);

  std::size_t fingerprint() const { return block_.fingerprint(); }
  std::size_t size() const { return entries_.size(); }
  /// Notes the read, and whether it takes more bytes than the attribute has.
  const void* find(std::size_t index, std::size_t width) const;

 private:
  struct Entry {
    AttributeType type;
    const std::byte* start = nullptr;
    std::size_t size = 0;
  };

  std::vector<Entry> entries_;
  Block block_;
};

}  // namespace infercheck::host
