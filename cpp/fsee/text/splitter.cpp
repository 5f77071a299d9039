#include "fsee/text/splitter.hpp"

#include <algorithm>

namespace fsee {
namespace {

inline std::string_view trimmed(std::string_view cell) {
  const auto is_space = [](char c) { return c <= ' ' && (c == ' ' || (c >= '\t' && c <= '\r')); };
  while (!cell.empty() && is_space(cell.back())) cell.remove_suffix(1);
  while (!cell.empty() && is_space(cell.front())) cell.remove_prefix(1);
  return cell;
}

}  // namespace

Splitter::Splitter(std::string_view text, std::string separator, size_t lines)
    : text_(text), separator_(std::move(separator)), lines_(lines) {
  require(!separator_.empty(), "the separator is empty");
  ends_cell_['\n'] = ends_cell_[static_cast<unsigned char>(separator_[0])] = true;
  ends_cell_['\t'] |= separator_ == " ";
}

void Splitter::refuse(std::string_view fault) const {
  throw std::invalid_argument("Line " + std::to_string(above_ + 1) + " " + std::string(fault) +
                              ".");
}

bool Splitter::blank() const { return std::ranges::all_of(cells_, &std::string_view::empty); }

inline std::string_view Splitter::up_to_separator() {
  const char* const start = text_.data() + at_;
  const char* const end = text_.data() + text_.size();
  const char* stop = start;
  for (;; ++stop) {
    while (stop != end && !ends_cell_[static_cast<unsigned char>(*stop)]) ++stop;
    if (separator_.size() == 1 || stop == end || *stop == '\n') break;
    if (std::string_view(stop, end).starts_with(separator_)) break;
  }
  at_ += stop - start;
  return {start, stop};
}

std::string_view Splitter::quoted() {
  const size_t start = ++at_;
  const std::string_view reach = text_.substr(0, start + kMaxCellBytes + 2);
  bool doubled = false;
  for (;; doubled = true) {
    at_ = reach.find('"', at_);
    if (at_ == std::string_view::npos) {
      refuse(reach.size() == text_.size()
                 ? "opens a quote that is never closed"
                 : "opens a quote that is never closed, or has a cell past the limit of 1 MiB");
    }
    ++at_;
    if (at_ == text_.size() || text_[at_] != '"') break;
    ++at_;
  }
  const std::string_view inside = text_.substr(start, at_ - 1 - start);
  lines_ += std::ranges::count(inside, '\n');
  const std::string_view after = up_to_separator();
  if (!doubled && trimmed(after).empty()) return inside;
  std::string& cell = unquoted_.emplace_back();
  for (size_t i = 0; i < inside.size(); i += inside[i] == '"' ? 2 : 1) cell += inside[i];
  return cell += after;
}

bool Splitter::next() {
  if (at_ >= text_.size()) return false;
  const size_t start = at_;
  above_ = lines_;
  cells_.clear();
  unquoted_.clear();
  for (;;) {
    while (at_ < text_.size() && is_padding(text_[at_])) ++at_;
    const bool has_quote = at_ < text_.size() && text_[at_] == '"';
    const std::string_view cell = has_quote ? quoted() : up_to_separator();
    if (cell.size() > kMaxCellBytes) refuse("has a cell past the limit of 1 MiB");
    // Allows twice the column limit, since a table may carry empty columns after its last.
    if (cells_.size() > 2 * kMaxFeatures) refuse("is past the limit of 1,000,000 columns");
    cells_.push_back(trimmed(cell));
    if (at_ == text_.size() || text_[at_] == '\n') break;
    at_ += separator_.size();
  }
  if (at_ - start > kMaxLineBytes) refuse("is past the limit of 64 MiB");
  at_ = std::min(at_ + 1, text_.size());
  ++lines_;
  return true;
}

}  // namespace fsee
