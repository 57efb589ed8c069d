// What the attention and rotary rules share: shapes spelt in letters, and limits that do not fork.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "reference/models/choices.h"
#include "reference/models/indexing.h"

namespace infercheck::reference::heads {

inline constexpr DTypeSet kHalves{DType::float16, DType::bfloat16};
inline constexpr DTypeSet kFloats{DType::float16, DType::bfloat16, DType::float32};
inline constexpr std::int64_t kMebi = 1 << 20;
/// A softmax's maximum and sum are each stored 8 times over.
inline constexpr std::int64_t kStatisticCopies = 8;

/// A tensor of heads, whatever its layout: the batch B, the tokens S or T, the heads N and their size D.
/// A layout with T has no B, and H is N times D.
struct Heads {
  Dim batch = 1;
  Dim tokens, count, size;

  Heads with_size(Dim other) const { return {batch, tokens, count, other}; }
  Condition filled() const { return Dims{batch, tokens, count, size}.all_positive(); }
};

inline bool is_packed(std::string_view layout) { return layout.contains('T'); }

/// Requires the layout's rank. `count` is used only to split an H.
inline Heads read(Call& call, Name label, Dims shape, std::string_view layout, Dim count = 1) {
  insist(call, label, shape.rank() == std::ssize(layout));
  Heads heads;
  for (std::int64_t axis = 0; const char letter : layout) {
    const Dim dim = shape[axis++];
    if (letter == 'B') heads.batch = dim;
    if (letter == 'S' || letter == 'T') heads.tokens = dim;
    if (letter == 'N') heads.count = dim;
    if (letter == 'D') heads.size = dim;
    if (letter != 'H') continue;
    insist(call, label, dim.multiple_of(count));
    heads.count = count;
    heads.size = dim / count;
  }
  return heads;
}

inline Dims spell(const Heads& heads, std::string_view layout) {
  const auto at = [&](std::size_t axis) {
    switch (layout[axis]) {
      case 'B':
        return heads.batch;
      case 'N':
        return heads.count;
      case 'D':
        return heads.size;
      case 'H':
        return heads.count * heads.size;
      default:
        return heads.tokens;
    }
  };
  return layout.size() == 3 ? Dims{at(0), at(1), at(2)} : Dims{at(0), at(1), at(2), at(3)};
}

/// Keys and values pair up, and keys are as long as queries.
inline Condition attend(const Heads& query, const Heads& key, const Heads& value) {
  return both(key.size == query.size,
              Dims{key.batch, key.tokens, key.count} == Dims{value.batch, value.tokens, value.count});
}

/// Stands for a statement that cannot be made without forking on a rank.
inline Condition undecided() { return Dim::unknown(0, 1) == 1; }

/// As `==`, but it does not fork.
inline Condition shaped(Dims shape, Dims expected) {
  if (shape.rank().known() && expected.rank().known()) return shape == expected;
  return both(shape.rank() == expected.rank(), undecided());
}

inline Condition absent_or_shaped(const Operand& input, Dims expected) {
  return input.present() ? shaped(input, expected) : true;
}

inline Condition filled(Dims shape) { return shape.rank().known() ? shape.all_positive() : undecided(); }

/// Requires the shape, which also fixes an unknown rank.
inline void insist_shape(Call& call, Name label, Dims shape, Dims expected) {
  insist(call, label, shape.rank() == expected.rank());
  if (expected.rank().known()) insist(call, label, shape == expected);
}

/// Some documents let an empty tensor stand for an absent one, and others do not say.
inline void excuse_empty(Call& call, const Operand& input) {
  if (input.present() && input.rank().known() && !input.all_positive()) call.unspecified();
}

/// The ports that are given have the format ND and this dtype.
inline bool all_plain(const Call& call, std::initializer_list<Name> ports, DType dtype) {
  return std::ranges::all_of(ports, [&](Name port) {
    return std::ranges::all_of(call.inputs(port), [&](const Operand& input) {
      return input.dtype() == dtype && input.format() == Format::nd;
    });
  });
}

inline bool all_absent(const Call& call, std::initializer_list<Name> ports) {
  return std::ranges::none_of(ports, [&](Name port) { return call.input(port).present(); });
}

struct Setting {
  Name attribute;
  std::int64_t value;
};

inline bool all_set(const Call& call, std::initializer_list<Setting> settings) {
  return std::ranges::all_of(settings,
                             [&](const Setting& one) { return call.integer(one.attribute) == one.value; });
}

/// The input is a vector of running totals that ends at `total`.
inline Condition adds_up_to(const Operand& ends, Dim total) {
  if (!ends.present()) return false;
  if (!ends.constant() || !kIndexDTypes.contains(ends.dtype())) return both(ends.rank() == 1, undecided());
  Condition holds = both(ends.rank() == 1, ends.all_positive());
  Dim last = 0;
  for (const Dim end : ends.values()) {
    holds = both(holds, last <= end);
    last = end;
  }
  return both(holds, last == total);
}

/// A packed layout needs the ends of its sequences, and any other is plainest without lengths.
inline Condition usual_lengths(std::string_view layout, const Operand& query_ends, const Heads& query,
                               const Operand& key_ends, const Heads& key) {
  if (!is_packed(layout)) return !query_ends.present() && !key_ends.present();
  return both(both(adds_up_to(query_ends, query.tokens), adds_up_to(key_ends, key.tokens)),
              shaped(query_ends, key_ends));
}

/// A table of cosines or sines broadcasts to its target, which cannot grow.
inline void require_table(Call& call, Name label, Dims table, Dims target) {
  insist(call, label, table.rank().within(1, target.rank()));
  if (!table.rank().known() || !target.rank().known()) return;
  for (std::int64_t axis = -table.size(); axis < 0; ++axis) {
    call.require(label, either(table[axis] == 1, table[axis] == target[axis]));
  }
}

inline void require_tables(Call& call, Name label, Dims target) {
  require_table(call, label, call.input("cos"), target);
  require_table(call, label, call.input("sin"), target);
}

inline Condition tables_are(const Call& call, Dims shape) {
  return both(shaped(call.input("cos"), shape), shaped(call.input("sin"), shape));
}

}  // namespace infercheck::reference::heads
