#include "passes/forward_copies.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "analysis/pointers.h"
#include "analysis/variable_uses.h"
#include "ir/cloner.h"
#include "ir/consumers.h"
#include "ir/opaque_types.h"
#include "ir/regions.h"
#include "passes/legalize.h"

namespace satura {
namespace {

constexpr int kDeepestCopy = 8;
// A smaller copy fits into registers, where it is faster than a buffer or shared memory.
constexpr uint64_t kMostScalarsInRegisters = 16;

struct Index {
  bool operator==(const Index&) const = default;

  Value value;  // None for a constant.
  uint64_t number = 0;
};

struct Source {
  bool operator==(const Source&) const = default;

  Value root;
  SmallVector<Index> path;
};

bool is_local_aggregate(const Module& module, const Inst& root) {
  if (root.op != Op::variable) return false;
  const Type type = module.types[root.type].element;
  return module.types[type].is_aggregate() &&
         (is_plain_data(module.types, type) || holds_resources(module.types, type));
}

Index index_of(const Module& module, const Body& body, Value index) {
  const std::optional<uint64_t> number = constant_index(module, body[index]);
  return number ? Index{{}, *number} : Index{index};
}

// Where a load through the local would read instead.
Source within(const Module& module, const Body& body, Source source, Value pointer) {
  for (const Value index : path_of(body, pointer)) source.path.push_back(index_of(module, body, index));
  return source;
}

Type type_at(const Module& module, const Body& body, const Source& source) {
  Type type = module.types[body[source.root].type].element;
  for (const Index& index : source.path) type = module.types[type].member(index.number);
  return type;
}

bool indexes_row_major(const Module& module, const Body& body, const Source& source) {
  Type type = module.types[body[source.root].type].element;
  bool is_row_major = false;
  for (const Index& index : source.path) {
    const TypeInfo& info = module.types[type];
    if (info.kind == TypeKind::matrix) return is_row_major && index.value;
    const Carried row_major{
        spv::OpMemberDecorate,
        {Operand::literal(static_cast<uint32_t>(index.number)), Operand::literal(spv::DecorationRowMajor)}};
    if (info.kind == TypeKind::structure) is_row_major = std::ranges::count(info.annotations, row_major) != 0;
    type = info.member(index.number);
  }
  return false;
}

class Finder {
 public:
  Finder(const Module& module, const Body& body, std::vector<VariableUses> variables)
      : module_(module), body_(body), regions_(body), variables_(std::move(variables)) {
    std::erase_if(variables_, [&](const VariableUses& uses) { return uses.escapes; });
  }

  // By the local that goes.
  std::map<Value, Source> run() {
    std::vector<const VariableUses*> candidates;
    for (const VariableUses& uses : variables_) {
      if (is_written_first(uses)) candidates.push_back(&uses);
    }
    std::ranges::sort(candidates, {}, [](const VariableUses* uses) { return uses->stores[0]; });
    for (const VariableUses* uses : candidates) {
      std::optional<Source> source = copied_memory(*uses);
      if (!source) source = copied_local(*uses);
      if (source) sources_[uses->root] = std::move(*source);
    }
    return std::move(sources_);
  }

 private:
  struct Accesses {
    std::set<Value> writes, all;
  };

  bool is_written_first(const VariableUses& uses) const {
    return !uses.loads.empty() && !uses.stores.empty() && uses.stores[0] < uses.loads[0] &&
           body_[uses.root].arg_count == 0 &&
           regions_.dominates(uses.stores[0], std::max(uses.loads.back(), uses.stores.back()));
  }

  // Null for what is no local, or escapes.
  Accesses* accesses_of(Value root) {
    const auto uses = std::ranges::lower_bound(variables_, root, {}, &VariableUses::root);
    if (uses == variables_.end() || uses->root != root) return nullptr;
    const auto [entry, is_new] = accesses_.try_emplace(root);
    Accesses& accesses = entry->second;
    if (is_new) {
      accesses.all = accesses.writes = {uses->stores.begin(), uses->stores.end()};
      accesses.all.insert(uses->loads.begin(), uses->loads.end());
    }
    return &accesses;
  }

  // The place in memory that the value was read from. Push constants would need uniform indices.
  // `changeable` gets the earliest load of memory that something may write.
  // NOLINTNEXTLINE(misc-no-recursion): bounded by kDeepestCopy.
  std::optional<Source> source_of(Value value, int depth, Value& changeable) const {
    const Inst& inst = body_[value];
    if (inst.op == Op::load) {
      const Value pointer = inst.arg(0), root = root_of(body_, pointer);
      const uint32_t storage = module_.types[body_[pointer].type].storage;
      if (inst.form() || (inst.flags | body_[pointer].flags).has_any(flag::kOrdered | flag::kNonUniform))
        return std::nullopt;
      const bool is_uniform =
          storage == spv::StorageClassUniform || storage == spv::StorageClassUniformConstant;
      if (!is_uniform || !is_read_only(module_, body_, pointer)) {
        const bool is_shared = storage == spv::StorageClassUniform || storage == spv::StorageClassWorkgroup ||
                               storage == spv::StorageClassStorageBuffer;
        if (!is_shared || body_[root].op != Op::global) return std::nullopt;
        if (!changeable || value < changeable) changeable = value;
      }
      return within(module_, body_, {root}, pointer);
    }
    const bool is_copy =
        inst.op == Op::carried && module_.forms[inst.form()].inst.opcode == spv::OpCopyLogical;
    if (depth == kDeepestCopy || inst.arg_count == 0 ||
        (!is_copy && inst.op != Op::extract && inst.op != Op::construct))
      return std::nullopt;
    std::optional<Source> source = source_of(inst.arg(0), depth + 1, changeable);
    if (!source || is_copy) return source;
    if (inst.op == Op::extract) {
      source->path.push_back({{}, inst.imm});
      return source;
    }
    if (source->path.empty()) return std::nullopt;
    for (uint32_t i = 0; i < inst.arg_count; ++i) {
      const Index own{{}, i};
      if (i > 0) source->path.back() = own;
      if (i == 0 ? source->path.back() != own : source_of(inst.arg(i), depth + 1, changeable) != source)
        return std::nullopt;
    }
    source->path.pop_back();
    return source;
  }

  // NOLINTNEXTLINE(misc-no-recursion): bounded by kDeepestCopy.
  bool have_one_shape(Type a, Type b, int depth) const {
    const TypeInfo& left = module_.types[a];
    const TypeInfo& right = module_.types[b];
    if (left.signless == right.signless) return true;
    if (left.kind != right.kind || left.sort != Sort::none || !left.is_aggregate() ||
        left.count != right.count || left.count == 0 || depth == kDeepestCopy || --shape_work_ < 0)
      return false;
    for (uint32_t i = 0; i < (left.kind == TypeKind::structure ? left.count : 1); ++i) {
      if (!have_one_shape(left.member(i), right.member(i), depth + 1)) return false;
    }
    return true;
  }

  // It stops once it has counted enough.
  // NOLINTNEXTLINE(misc-no-recursion): bounded by kDeepestCopy.
  uint64_t count_scalars(Type type, int depth) const {
    const TypeInfo& info = module_.types[type];
    if (info.sort != Sort::none || depth == kDeepestCopy) return std::max<uint64_t>(info.lanes, 1);
    uint64_t count = 1;
    for (uint32_t i = 0; i < info.count && count <= kMostScalarsInRegisters; ++i)
      count = (i == 0 ? 0 : count) + count_scalars(info.member(i), depth + 1);
    return count;
  }

  // A use in an inner loop comes again after all else in that loop.
  Value end_of_use(Value definition, Value last) const {
    while (regions_.loop(last) && regions_.loop(last) > definition) last = body_[regions_.loop(last)].link();
    return last;
  }

  // Another invocation could write it only in a race, unless a barrier lies between, which counts as a write.
  bool stays_unchanged(Value load, Value last_use) const {
    const uint64_t mask = alias_mask(module_, body_, body_[load].arg(0));
    for (const Value value : HandleRange(load, end_of_use(load, last_use))) {
      const Inst& inst = body_[value];
      if (--scan_work_ < 0) return false;
      if (module_.declared_effects(inst).has(effect::kWrites) &&
          (inst.op != Op::store || inst.flags.has(flag::kOrdered) ||
           (alias_mask(module_, body_, inst.arg(0)) & mask) != 0))
        return false;
    }
    return true;
  }

  std::optional<Source> copied_memory(const VariableUses& uses) const {
    if (uses.stores.back() > uses.loads[0]) return std::nullopt;
    Value changeable;
    std::optional<Source> whole;
    for (const Value store : uses.stores) {
      std::optional<Source> source = source_of(body_[store].arg(1), 0, changeable);
      if (!source || regions_.region(store) != regions_.region(uses.stores[0])) return std::nullopt;
      const size_t depth = path_of(body_, body_[store].arg(0)).size();
      if (!whole && depth <= source->path.size()) (whole = source)->path.resize(source->path.size() - depth);
      if (!whole || within(module_, body_, *whole, body_[store].arg(0)) != source) return std::nullopt;
    }
    if (!whole ||
        !have_one_shape(type_at(module_, body_, *whole), module_.types[body_[uses.root].type].element, 0))
      return std::nullopt;
    if (changeable && (count_scalars(type_at(module_, body_, *whole), 0) <= kMostScalarsInRegisters ||
                       !stays_unchanged(changeable, uses.loads.back())))
      return std::nullopt;
    const bool serves_all = std::ranges::all_of(uses.loads, [&](Value load) {
      const Source part = within(module_, body_, *whole, body_[load].arg(0));
      return module_.types[type_at(module_, body_, part)].signless == body_[load].type &&
             (may_use(module_, feature::kIndexedRowMajor) || !indexes_row_major(module_, body_, part));
    });
    return serves_all ? whole : std::nullopt;
  }

  static bool any_between(const std::set<Value>& positions, Value after, Value before) {
    const auto next = positions.upper_bound(after);
    return next != positions.end() && *next < before;
  }

  Value surviving(Value variable) const {
    const auto replaced = sources_.find(variable);
    return replaced == sources_.end() ? variable : replaced->second.root;
  }

  // Whether the copy's last use is to be stored back whole, on every way that the function goes on.
  Value store_back(const VariableUses& copy, Value original) const {
    const Value last = copy.loads.back();
    const auto next = accesses_.at(original).all.upper_bound(body_[copy.stores[0]].arg(1));
    if (next == accesses_.at(original).all.end() || copy.stores.back() > last) return {};
    const Inst& store = body_[*next];
    if (store.op != Op::store || store.arg(1) != last || body_[last].arg(0) != copy.root ||
        surviving(store.arg(0)) != original || regions_.region(*next) != regions_.region(copy.stores[0]) ||
        regions_.region(last) != regions_.region(*next))
      return {};
    for (const Value value : HandleRange(copy.stores[0], *next)) {
      if (body_[value].op == Op::exit && body_[value].link() < copy.stores[0]) return {};
    }
    return *next;
  }

  std::optional<Source> copied_local(const VariableUses& copy) {
    const Value store = copy.stores[0];
    const Value load = body_[store].arg(1);
    if (body_[store].arg(0) != copy.root || body_[load].op != Op::load ||
        regions_.loop(load) != regions_.loop(store))
      return std::nullopt;
    const Value original = surviving(body_[load].arg(0));
    if (body_[original].type != body_[copy.root].type || body_[original].flags != body_[copy.root].flags ||
        accesses_of(original) == nullptr)
      return std::nullopt;
    Accesses& accesses = *accesses_of(original);

    const Value last = end_of_use(store, std::max(copy.loads.back(), copy.stores.back()));
    const bool is_only_read = copy.stores.size() == 1 && !any_between(accesses.writes, load, last);
    const bool is_moved = *accesses.all.rbegin() == load && regions_.loop(original) == regions_.loop(store);
    if (!is_only_read && !is_moved && !store_back(copy, original)) return std::nullopt;

    accesses.writes.insert(copy.stores.begin() + 1, copy.stores.end());
    accesses.all.merge(accesses_of(copy.root)->all);
    return Source{original};
  }

  const Module& module_;
  const Body& body_;
  RegionTree regions_;
  std::vector<VariableUses> variables_;
  std::map<Value, Accesses> accesses_;
  std::map<Value, Source> sources_;
  mutable int shape_work_ = 1 << 16, scan_work_ = 1 << 20;
};

Value add_pointer(Module& module, Body& body, Cloner& cloner, const Source& source) {
  const Body& old = cloner.from();
  Values args = {cloner(source.root)};
  for (const Index& index : source.path) {
    args.push_back(index.value
                       ? cloner(index.value)
                       : add_number(module, body, module.types.numeric(Sort::integer, 32), index.number));
  }
  const Type type =
      module.types.pointer(module.types[old[source.root].type].storage, type_at(module, old, source));
  return args.size() == 1 ? args[0] : body.add({.op = Op::access, .type = type}, args);
}

}  // namespace

bool forward_copies(Module& module, Function& function) {
  const Body& old = function.body;
  std::vector<VariableUses> variables = find_variable_uses(module, old, is_local_aggregate);
  if (variables.empty()) return false;
  const std::map<Value, Source> sources = Finder(module, old, std::move(variables)).run();
  if (sources.empty()) return false;

  Body body(old.size());
  Cloner cloner(old, body);
  for (const Value value : old.values()) {
    const Inst& inst = old[value];
    const bool is_access = inst.op == Op::load || inst.op == Op::store;
    const auto replaced = is_access ? sources.find(root_of(old, inst.arg(0))) : sources.end();
    if (replaced == sources.end()) {
      cloner.copy(value);
    } else if (inst.op == Op::load || old[replaced->second.root].op == Op::variable) {
      Values args = cloner.args(inst);
      args[0] = add_pointer(module, body, cloner, within(module, old, replaced->second, inst.arg(0)));
      cloner.bind(value, body.add(inst, args));
    }
  }
  function.body = std::move(body);
  return true;
}

}  // namespace satura
