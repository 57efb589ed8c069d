#include "tool/tables/case_table.h"

#include <csv.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "core/cxx/source.h"
#include "core/text/spelling.h"
#include "tool/tables/case_row.h"

namespace infercheck {
namespace {

struct Record {
  int line = 0;
  std::vector<std::string> cells;
};

/// The records that are not blank, each with the line on which it starts.
std::vector<Record> split_records(std::string_view text, char delimiter) {
  struct State {
    std::vector<Record> records;
    Record current;
  } state;
  const auto on_cell = [](void* bytes, std::size_t size, void* data) {
    const std::string_view cell = size == 0 ? "" : std::string_view(static_cast<const char*>(bytes), size);
    static_cast<State*>(data)->current.cells.emplace_back(trim_code(cell));
  };
  const auto on_record = [](int /*terminator*/, void* data) {
    auto& [records, current] = *static_cast<State*>(data);
    if (!std::ranges::all_of(current.cells, &std::string::empty)) records.push_back(std::move(current));
    current = {};
  };
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  csv_set_delim(&parser, delimiter);
  csv_set_space_func(&parser, [](unsigned char c) { return int(c == ' '); });
  csv_set_blk_size(&parser, std::size_t{1} << 16);
  for (int line = 1; !text.empty(); ++line) {
    std::size_t end =
        std::ranges::find_if(text, [](char c) { return c == '\r' || c == '\n'; }) - text.begin();
    end = std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size());
    if (state.current.line == 0) state.current.line = line;
    csv_parse(&parser, text.data(), end, on_cell, on_record, &state);
    text.remove_prefix(end);
  }
  csv_fini(&parser, on_cell, on_record, &state);
  csv_free(&parser);
  return std::move(state.records);
}

class Header {
 public:
  explicit Header(const Record& record) {
    for (const std::string& cell : record.cells) names_.push_back(squash(cell));
  }

  std::size_t size() const { return names_.size(); }
  std::size_t place(std::string_view column) const {
    return std::ranges::find(names_, squash(column)) - names_.begin();
  }
  bool has(std::string_view column) const { return place(column) < size(); }

 private:
  std::vector<std::string> names_;
};

bool is_header(const Record& record) {
  const Header header(record);
  return header.has("input_shapes") || header.has("testcase_name") || header.has("api_name");
}

bool means_no(std::string_view cell) {
  return std::ranges::any_of(std::initializer_list{"0", "0.0", "false", "no", "n", "off"},
                             [&](const char* word) { return equal_ignoring_case(cell, word); });
}

std::string find_fault(const Header& header, const Record& record) {
  const std::size_t count = record.cells.size();
  const bool is_long = std::any_of(record.cells.begin() + std::ptrdiff_t(std::min(count, header.size())),
                                   record.cells.end(), [](const std::string& cell) { return !cell.empty(); });
  const bool is_short =
      std::ranges::any_of(std::initializer_list{"input_shapes", "output_shapes"},
                          [&](auto column) { return header.has(column) && header.place(column) >= count; });
  if (!is_long && !is_short) return {};
  return "it has " + std::to_string(count) + " cells, and the header " + std::to_string(header.size());
}

void add_row(CaseTable& table, const std::string& file, const Header& header, const Record& record) {
  const auto cell = [&](std::string_view column) {
    const std::size_t place = header.place(column);
    return place < std::min(header.size(), record.cells.size()) ? record.cells[place] : "";
  };
  // Joined files repeat their header.
  if (record.cells[0].starts_with('#') || squash(cell("input_shapes")) == "inputshapes") return;
  const std::string fault = find_fault(header, record);
  if (fault.empty() && means_no(cell("is_enabled"))) {
    ++table.disabled_rows;
    return;
  }
  CaseLine& row = table.rows.emplace_back(
      CaseLine{file, record.line, cell("testcase_name"), {std::string(kRowFault), fault}});
  for (const std::string_view column : kRowColumns) {
    if (std::string text = cell(column); !text.empty())
      row.cells.insert(row.cells.end(), {std::string(column), std::move(text)});
  }
}

/// The row with every number but 0 and 1 made the same.
std::string form_of(const CaseLine& row) {
  std::string form;
  for (const std::string_view column : {kRowFault, {"input_shapes"}, {"input_ori_formats"}, {"attributes"}}) {
    for (const char c : cell_of(row, column)) {
      const bool goes_on = is_digit(c) && !form.empty() && is_digit(form.back());
      if (goes_on) form.pop_back();
      form += goes_on || (is_digit(c) && c > '1') ? '9' : c;
    }
  }
  return form;
}

}  // namespace

CaseTable read_case_table(const std::string& file, std::string_view text) {
  for (const char delimiter : {',', ';', '\t'}) {
    const std::vector<Record> records = split_records(text, delimiter);
    const auto first = std::ranges::find_if(records, is_header);
    if (first == records.end()) continue;
    const Header header(*first);
    CaseTable table{.is_foreign = !header.has("input_shapes"), .has_header = true};
    for (auto record = first + 1; record != records.end() && !table.is_foreign; ++record)
      add_row(table, file, header, *record);
    return table;
  }
  return {};
}

std::vector<CaseLine> sample_rows(std::vector<CaseLine> rows, std::size_t most) {
  if (rows.size() <= most) return rows;
  // The first row of each form comes before any second one. Among equals, multiples of the golden ratio
  // spread the choice over the file.
  std::map<std::string, std::size_t> seen;
  std::vector<std::tuple<std::size_t, std::uint32_t, std::size_t>> order;
  order.reserve(rows.size());
  for (std::size_t index = 0; index < rows.size(); ++index)
    order.emplace_back(0, std::uint32_t(index * 0x9E3779B9U), index);
  std::ranges::sort(order);
  for (auto& [repeat, spread, index] : order) repeat = seen[form_of(rows[index])]++;
  std::ranges::sort(order);
  order.resize(most);
  std::ranges::sort(order, {}, [](const auto& entry) { return std::get<2>(entry); });
  std::vector<CaseLine> sample;
  sample.reserve(most);
  for (const auto& [repeat, spread, index] : order) sample.push_back(std::move(rows[index]));
  return sample;
}

}  // namespace infercheck
