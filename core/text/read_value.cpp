#include "core/text/read_value.h"

#include <charconv>
#include <string>

#include "core/storage.h"
#include "core/text/escape.h"
#include "core/text/print.h"
#include "core/text/spelling.h"

namespace infercheck {
namespace {

enum class Dims { well_formed, any };

template <typename Enum>
Enum read_enum_value(Scanner& in) {
  const std::size_t start = in.position();
  const std::int64_t value = in.integer("an integer");
  if (!can_hold(DType::int32, value)) in.fail_at(start, std::to_string(value) + " does not fit in 32 bits");
  return static_cast<Enum>(value);
}

/// A name, or `KIND(N)` for a value that has none.
template <typename Enum>
Enum read_enum(Scanner& in, std::string_view kind, std::optional<Enum> (*parse)(std::string_view),
               std::vector<std::string> (*names)()) {
  const std::size_t start = in.position();
  if (is_digit(in.peek()) || !is_name_character(in.peek())) in.fail_expecting("a " + std::string(kind));
  std::string_view name = in.word();
  if (name == "ge" && in.accept("::")) name = in.word();
  if (const std::optional<Enum> known = parse(name)) return *known;
  if (name != kind || !in.accept('(')) {
    in.fail_at(start, "unknown " + std::string(kind) + " " + cite(name) + suggest(name, names()));
  }
  const Enum value = read_enum_value<Enum>(in);
  in.expect(')', "')'");
  return value;
}

Range read_range_end(Scanner& in, std::size_t start, std::int64_t min, Dims allowed) {
  const bool bounded = in.at_number();
  const Range range{min, bounded ? in.integer("the end of a range") : Range::kUnbounded};
  if (allowed == Dims::any) return range;
  if (min < 0) in.fail_at(start, "a range cannot start below 0");
  if (range.max != Range::kUnbounded && range.max < min) in.fail_at(start, "the range ends before it starts");
  return range;
}

void read_dim(Scanner& in, Shape& shape, List<Range>& ranges, Dims allowed) {
  const std::size_t start = in.position();
  require_room(in, shape.rank(), kMaxRank, "dims");
  const std::int64_t dim = in.integer("a dim (a size, -1 or a range such as 2..8)");
  if (in.accept("..")) {
    ranges.resize(shape.rank());
    ranges.push_back(read_range_end(in, start, dim, allowed));
    shape.push_back(kUnknownDim);
  } else {
    shape.push_back(dim);
  }
  if (allowed == Dims::any) return;
  if (dim < kUnknownRank)
    in.fail_at(start, std::to_string(dim) + " is not a dim; -1 is an unknown dim and [-2] an unknown rank");
  if (shape.rank() > 1 && (dim == kUnknownRank || shape[0] == kUnknownRank)) {
    in.fail_at(start, "-2 means an unknown rank, so it stands alone, as [-2]");
  }
}

/// Reads what follows the `[`.
void read_dims(Scanner& in, Shape& shape, List<Range>& ranges, Dims allowed) {
  in.items_until(']', [&] { read_dim(in, shape, ranges, allowed); });
  if (ranges.empty()) return;
  ranges.resize(shape.rank());
  for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
    if (shape[axis] != kUnknownDim) ranges[axis] = {shape[axis], shape[axis]};
  }
}

std::int64_t read_boolean(Scanner& in) {
  if (in.accept_word("true") || in.accept_word("1")) return 1;
  if (in.accept_word("false") || in.accept_word("0")) return 0;
  in.fail_expecting("true or false");
}

std::int64_t read_integer_element(Scanner& in, DType dtype) {
  if (dtype == DType::boolean) return read_boolean(in);
  const std::size_t start = in.position();
  const std::int64_t value = in.integer("an integer");
  if (!can_hold(dtype, value))
    in.fail_at(start, std::to_string(value) + " does not fit in " + to_text(dtype));
  return value;
}

void read_constant(Scanner& in, Tensor& tensor) {
  const std::size_t start = in.position();
  const bool integral = kIntegerDTypes.contains(tensor.dtype);
  if (!integral && !kFloatDTypes.contains(tensor.dtype)) {
    in.fail_at(start, "a tensor of " + to_text(tensor.dtype) + " cannot be a constant");
  }
  if (!tensor.shape.is_static())
    in.fail_at(start, "a constant needs a static shape, not " + to_text(tensor.shape));
  tensor.constant = true;
  std::size_t count = 0;
  in.accept('{');
  in.items_until('}', [&] {
    require_room(in, count++, kMaxValues, "values");
    if (integral) {
      tensor.ints.push_back(read_integer_element(in, tensor.dtype));
    } else {
      tensor.floats.push_back(in.floating());
    }
  });
  const std::optional<std::int64_t> needed = tensor.shape.element_count();
  if (needed == static_cast<std::int64_t>(count)) return;
  in.fail_at(start, "a constant of shape " + to_text(tensor.shape) + " needs " +
                        (needed ? std::to_string(*needed) : "over 2^63") +
                        (needed == 1 ? " value" : " values") + ", not " + std::to_string(count));
}

void read_storage(Scanner& in, Tensor& tensor) {
  const std::size_t start = in.position();
  tensor.storage = read_format(in);
  if (storage_shape(tensor, *tensor.storage)) return;
  in.fail_at(start,
             "a static tensor can be stored as NC1HWC0 if it is a 4-D NCHW or NHWC one, as NDC1HWC0 if it is "
             "a 5-D NCDHW or NDHWC one, and as FRACTAL_NZ from rank 2");
}

/// Operators often declare a dtype as an Int, so a dtype's name reads as its number.
std::int64_t read_integer_or_dtype(Scanner& in) {
  const std::string_view name = Scanner(in).word();
  if (!in.at_number() && (name == "ge" || parse_dtype(name)))
    return static_cast<std::int64_t>(read_dtype(in));
  return in.integer("an integer");
}

void read_element(Scanner& in, AttributeType type, Attribute& value) {
  require_room(in, value.ints.size() + value.floats.size() + value.strings.size(), kMaxValues, "values");
  switch (type) {
    case AttributeType::floating:
      return value.floats.push_back(in.floating());
    case AttributeType::boolean:
      return value.ints.push_back(read_boolean(in));
    case AttributeType::string:
      return value.strings.push_back(in.string("a string"));
    case AttributeType::dtype:
      return value.ints.push_back(
          static_cast<std::int64_t>(in.at_number() ? read_enum_value<DType>(in) : read_dtype(in)));
    case AttributeType::tensor:
      value.tensors.resize(1);
      return read_tensor(in, value.tensors[0]);
    default:
      return value.ints.push_back(read_integer_or_dtype(in));
  }
}

/// Takes the brackets of Python and of C++ alike, and returns the one that closes the list.
char open_list(Scanner& in) {
  if (in.accept('(')) return ')';
  if (in.accept('{')) return '}';
  in.expect('[', "a list in [brackets]");
  return ']';
}

std::size_t read_list(Scanner& in, AttributeType element, Attribute& value) {
  std::size_t count = 0;
  in.items_until(open_list(in), [&] {
    read_element(in, element, value);
    ++count;
  });
  return count;
}

}  // namespace

void require_room(Scanner& in, std::size_t count, std::size_t limit, std::string_view things) {
  if (count < limit) return;
  in.fail_at(in.position(), "too many " + std::string(things) + "; the limit is " + std::to_string(limit));
}

bool at_tensor(Scanner in) {
  std::string_view name = in.word();
  if (in.accept("::")) name = in.word();
  if (name == "dtype" && in.accept('(')) {
    in.accept('-');
    in.word();
    in.accept(')');
  }
  return !name.empty() && in.peek() == '[';
}

DType read_dtype(Scanner& in) { return read_enum(in, "dtype", parse_dtype, dtype_names); }

Format read_format(Scanner& in) { return read_enum(in, "format", parse_format, format_names); }

void read_tensor(Scanner& in, Tensor& tensor) {
  if (is_digit(in.peek()) || !is_name_character(in.peek()))
    in.fail_expecting("a tensor such as float16[2,3]");
  tensor.dtype = read_dtype(in);
  in.expect('[', "dims in [brackets]");
  read_dims(in, tensor.shape, tensor.ranges, Dims::well_formed);
  if (in.peek() == '{') read_constant(in, tensor);
  if (!in.accept('@')) return;
  tensor.format = read_format(in);
  if (in.accept('/')) read_storage(in, tensor);
  if (!tensor.constant && in.peek() == '{') read_constant(in, tensor);
}

void read_attribute(Scanner& in, AttributeType type, Attribute& value) {
  const AttributeType element = element_type(type);
  if (is_table(type)) {
    in.items_until(open_list(in), [&] {
      require_room(in, value.row_sizes.size(), kMaxValues, "rows");
      value.row_sizes.push_back(read_list(in, element, value));
    });
  } else if (element != type) {
    read_list(in, element, value);
  } else {
    read_element(in, type, value);
  }
}

void read_output(Scanner& in, Output& output) {
  if (in.peek() != '[') {
    if (!at_tensor(in)) in.fail_expecting("'reject', '_' or an output such as float16[2,3]");
    output.dtype = read_dtype(in);
  }
  in.expect('[', "dims in [brackets]");
  if (!in.accept_word("rank")) return read_dims(in, output.shape, output.ranges, Dims::any);
  const std::size_t start = in.position();
  const std::string_view digits = in.word();
  if (std::from_chars(digits.begin(), digits.end(), output.excess_rank).ptr != digits.end() ||
      output.excess_rank <= kMaxRank) {
    in.fail_at(start,
               "[rank N] stands for a rank above " + std::to_string(kMaxRank) + "; write out the dims");
  }
  in.expect(']', "']'");
}

}  // namespace infercheck
