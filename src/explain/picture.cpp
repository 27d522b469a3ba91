#include "explain/picture.h"

#include <algorithm>
#include <map>
#include <vector>

#include "explain/markup.h"
#include "support/format.h"

namespace satura {
namespace {

constexpr size_t kMostBoxes = 48, kMostBoxesForOthers = 14, kMostForms = 4, kLongestLabel = 24;
constexpr int kRowHeight = 76, kFormHeight = 34, kPadding = 6, kGap = 22, kMargin = 12, kLegendHeight = 30;
constexpr int kLeastWidth = 470;

struct FormBox {
  Value node;
  std::string label, source;
  std::vector<size_t> operands;
  bool is_extracted = false;
  int x = 0, width = 0;
};

struct ValueBox {
  Value node;
  std::vector<FormBox> forms;
  int row = 0, x = 0, width = 0;
};

class Picture {
 public:
  Picture(const Search& search, Value root, Phrasing& phrasing)
      : search_(search), graph_(search.graph), phrasing_(phrasing) {
    box_for(root);
    // What was extracted gets room first, then the expression as it was, then what else the search found.
    open_path(true);
    open_path(false);
    for (size_t i = 0; i < boxes_.size(); ++i) add_other_ways(i);
    choose_rows();
    choose_columns();
  }

  std::string svg() const {
    const int height = (rows_ - 1) * kRowHeight + kFormHeight + 2 * (kMargin + kPadding) + kLegendHeight;
    std::string text = format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" role="img" )"
        R"(aria-label="An e-graph" font-family="monospace" font-size="13" text-anchor="middle">)"
        R"(<rect width="{0}" height="{1}" rx="6" fill="#fff"/>)",
        width_, height);
    for (const ValueBox& box : boxes_) {
      for (const FormBox& form : box.forms) text += edges(box, form);
    }
    for (const ValueBox& box : boxes_) text += shapes(box);
    return text + format(R"(<text x="{}" y="{}" font-size="11" fill="#55606e">)"
                         "dashed: forms of one value; green: the extracted form</text></svg>",
                         width_ / 2, height - kMargin);
  }

 private:
  bool is_leaf_box(size_t box) const { return box != 0 && phrasing_.is_operand(boxes_[box].node); }

  size_t box_for(Value node) {
    // A scalar that fills a vector needs no box of its own.
    const Inst& inst = graph_[node];
    if (!boxes_.empty() && inst.op == Op::swizzle && graph_.type_of(inst.arg(0)).lanes == 1 &&
        std::ranges::count(inst.args(), inst.arg(0)) == std::ssize(inst.args()))
      node = inst.arg(0);
    const auto [entry, is_new] = box_of_.try_emplace(node, boxes_.size());
    if (is_new) boxes_.push_back({node});
    return entry->second;
  }

  FormBox& form_of(size_t box, Value node, std::string_view source) {
    const auto known = std::ranges::find(boxes_[box].forms, node, &FormBox::node);
    if (known != boxes_[box].forms.end()) return *known;
    FormBox form{.node = node, .source = std::string(source)};
    if (node != boxes_[0].node && (phrasing_.is_operand(node) || boxes_.size() >= kMostBoxes)) {
      form.label = phrasing_.name_of(node);
    } else {
      form.label = phrasing_.symbol_of(graph_[node]);
      Value last;
      for (const Value arg : graph_[node].args()) {
        if (std::exchange(last, arg) != arg || graph_[node].op != Op::swizzle)
          form.operands.push_back(box_for(arg));
      }
    }
    if (form.label.size() > kLongestLabel && form.label[0] == '(') form.label = "constant";
    form.width = static_cast<int>(std::max({form.label.size() * 8, source.size() * 6, size_t{20}})) + 14;
    return boxes_[box].forms.emplace_back(std::move(form));
  }

  void open_path(bool is_extracted) {
    std::vector<size_t> queue = {0};
    for (size_t i = 0; i < queue.size(); ++i) {
      Value node = boxes_[queue[i]].node;
      std::string_view source;
      for (WayId way; is_extracted && !is_leaf_box(queue[i]) && (way = search_.choice(node));) {
        source = source.empty() ? graph_[way].source : source;
        node = graph_[way].node;
        if (graph_.is_original(node)) break;
      }
      FormBox& form = form_of(queue[i], node, source);
      form.is_extracted |= is_extracted;
      for (const size_t operand : form.operands) {
        if (std::ranges::count(queue, operand) == 0) queue.push_back(operand);
      }
    }
  }

  void add_other_ways(size_t box) {
    const Value node = boxes_[box].node;
    form_of(box, node, {});
    if (is_leaf_box(box)) return;
    for (WayId way = graph_.first_way(node); way; way = graph_[way].next) {
      if (boxes_.size() < kMostBoxesForOthers && boxes_[box].forms.size() < kMostForms)
        form_of(box, graph_[way].node, graph_[way].source);
    }
    std::ranges::stable_sort(boxes_[box].forms, {}, [&](const FormBox& form) { return form.node != node; });
  }

  // Each box lies below all its users. Equal forms can use each other, so there is a limit.
  void choose_rows() {
    for (size_t sweep = 0; sweep < boxes_.size(); ++sweep) {
      for (const ValueBox& box : boxes_) {
        for (const FormBox& form : box.forms) {
          for (const size_t operand : form.operands) {
            if (operand != 0 && box.row < std::ssize(boxes_))
              boxes_[operand].row = std::max(boxes_[operand].row, box.row + 1);
          }
        }
      }
    }
    std::map<int, int> used;
    for (const ValueBox& box : boxes_) used[box.row] = 0;
    for (auto& [row, number] : used) number = rows_++;
    for (ValueBox& box : boxes_) box.row = used[box.row];
  }

  // Each box wants to lie under the middle of its users.
  int wanted_centre(size_t box) const {
    int sum = 0, count = 0;
    for (const ValueBox& user : boxes_) {
      for (const FormBox& form : user.forms) {
        const int operands = static_cast<int>(form.operands.size());
        for (int i = 0; i < operands; ++i) {
          if (form.operands[i] != box || user.row >= boxes_[box].row) continue;
          sum += user.x + form.x + form.width / 2 + (2 * i + 1 - operands) * 45;
          ++count;
        }
      }
    }
    return count == 0 ? 0 : sum / count;
  }

  void choose_columns() {
    for (int row = 0; row < rows_; ++row) {
      std::vector<std::pair<int, size_t>> order;
      for (size_t i = 0; i < boxes_.size(); ++i) {
        if (boxes_[i].row == row) order.emplace_back(wanted_centre(i), i);
      }
      std::ranges::sort(order);
      int free = INT32_MIN, pushed = 0;
      for (const auto& [centre, i] : order) {
        ValueBox& box = boxes_[i];
        box.width = kPadding;
        for (FormBox& form : box.forms) form.x = std::exchange(box.width, box.width + form.width + kPadding);
        box.x = std::max(free, centre - box.width / 2);
        pushed += box.x - (centre - box.width / 2);
        free = box.x + box.width + kGap;
      }
      for (const auto& [centre, i] : order) boxes_[i].x -= pushed / static_cast<int>(order.size());
    }
    const int left = std::ranges::min_element(boxes_, {}, &ValueBox::x)->x;
    int span = 0;
    for (const ValueBox& box : boxes_) span = std::max(span, box.x + box.width - left);
    width_ = std::max(span + 2 * kMargin, kLeastWidth);
    for (ValueBox& box : boxes_) box.x += (width_ - span) / 2 - left;
  }

  static int top_of(const ValueBox& box) { return kMargin + kPadding + box.row * kRowHeight; }

  std::string edges(const ValueBox& box, const FormBox& form) const {
    std::string text;
    const int count = static_cast<int>(form.operands.size()), y = top_of(box) + kFormHeight;
    for (int i = 0; i < count; ++i) {
      const ValueBox& operand = boxes_[form.operands[i]];
      const int x = box.x + form.x + form.width * (i + 1) / (count + 1);
      const int end_x = operand.x + operand.width / 2;
      const int end_y = top_of(operand) - (operand.forms.size() > 1 ? kPadding : 0);
      text += format(
          R"(<path d="M{0} {1}C{0} {4} {2} {4} {2} {3}" fill="none" stroke="{5}" stroke-width="{6}"/>)", x, y,
          end_x, end_y, (y + end_y) / 2, form.is_extracted ? "#1a7f45" : "#b3bbc6",
          form.is_extracted ? 2 : 1);
    }
    return text;
  }

  static std::string shapes(const ValueBox& box) {
    std::string text;
    const int y = top_of(box);
    if (box.forms.size() > 1)
      text += format(
          R"(<rect x="{}" y="{}" width="{}" height="{}" rx="9" fill="none" stroke="#7d8896" stroke-dasharray="4 3"/>)",
          box.x, y - kPadding, box.width, kFormHeight + 2 * kPadding);
    for (const FormBox& form : box.forms) {
      const int x = box.x + form.x, centre = x + form.width / 2;
      text +=
          format(R"(<rect x="{}" y="{}" width="{}" height="{}" rx="5" {}/>)", x, y, form.width, kFormHeight,
                 form.is_extracted ? R"(class="extracted" fill="#dcf3e4" stroke="#1a7f45")"
                                   : R"(fill="#f5f7f9" stroke="#b3bbc6")");
      text += format(R"(<text x="{}" y="{}" fill="#1c2430">{}</text>)", centre,
                     y + (form.source.empty() ? 22 : 16), escape(form.label));
      if (!form.source.empty())
        text += format(R"(<text x="{}" y="{}" font-size="9" fill="#55606e">{}</text>)", centre, y + 28,
                       escape(form.source));
    }
    return text;
  }

  const Search& search_;
  const Graph& graph_;
  Phrasing& phrasing_;
  std::vector<ValueBox> boxes_;
  std::map<Value, size_t> box_of_;
  int rows_ = 0, width_ = 0;
};

}  // namespace

std::string draw_graph(const Search& search, Value root, Phrasing& phrasing) {
  return Picture(search, root, phrasing).svg();
}

}  // namespace satura
