#include "satura/pipeline_list.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "common/paths.h"
#include "support/error.h"
#include "support/parse_number.h"
#include "support/printable.h"

namespace satura::tool {
namespace {

using Json = nlohmann::json;
using Path = Json::json_pointer;

// The parsed text, and the line of each value in it.
class Document {
 public:
  Document(const std::string& file, std::string_view text)
      : file_(printable(file)), text_(text), stream_(std::string(text)) {
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
      fail<std::runtime_error>("{}:1: the file is UTF-16; save it as UTF-8", file_);
    try {
      root_ = Json::parse(
          stream_, [this](int, Json::parse_event_t event, Json& value) { return note(event, value); }, true,
          true);
    } catch (const Json::exception& error) {
      const std::string_view message = error.what();
      // Its own words for the place come first.
      const size_t colon = message.find(": ");
      fail<std::runtime_error>("{}:{}: {}", file_, current_line(),
                               message.substr(colon == std::string::npos ? 0 : colon + 2));
    }
  }

  const Json& operator[](const Path& path) const { return root_.at(path); }
  bool has(const Path& path) const { return root_.contains(path); }
  std::string place(const Path& path) const { return format("{}:{}", file_, lines_.at(path.to_string())); }

  [[noreturn]] void refuse(const Path& path, const std::string& cause) const {
    fail<std::runtime_error>("{}: {}{}", place(path), path.empty() ? "" : printable(path.to_string()) + ": ",
                             cause);
  }

 private:
  struct Level {
    bool is_array = false;
    size_t next = 0;
    Path path;
    std::string key;
  };

  // Of the last character that the parser has taken, but for the one that ends a number.
  size_t current_line() {
    const auto taken = static_cast<size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    for (; counted_ + 1 < taken; ++counted_) line_ += text_[counted_] == '\n' ? 1 : 0;
    return line_;
  }

  bool note(Json::parse_event_t event, const Json& value) {
    using Event = Json::parse_event_t;
    if (event == Event::object_end || event == Event::array_end) {
      open_.pop_back();
    } else if (event == Event::key) {
      open_.back().key = value;
    } else {
      const Path path = open_.empty()           ? Path()
                        : open_.back().is_array ? open_.back().path / open_.back().next++
                                                : open_.back().path / open_.back().key;
      if (!lines_.insert_or_assign(path.to_string(), current_line()).second)
        refuse(path, "it is given twice");
      if (open_.size() > kDeepest) refuse(path, "it is nested too deep");
      if (event != Event::value) open_.push_back({.is_array = event == Event::array_start, .path = path});
    }
    return true;
  }

  static constexpr size_t kDeepest = 8;

  std::string file_;
  std::string_view text_;
  std::istringstream stream_;
  size_t counted_ = 0, line_ = 1;
  std::vector<Level> open_;
  std::map<std::string, size_t> lines_;
  Json root_;
};

class Reader {
 public:
  explicit Reader(const Document& document) : document_(document) {}

  std::vector<ListedPipeline> run() const {
    const Path root;
    expect_object(root, {"pipelines"}, {"version"});
    if (document_.has(root / "version") && document_[root / "version"] != 1)
      document_.refuse(root / "version", "this satura reads version 1");
    std::vector<ListedPipeline> pipelines(size_of_list(root / "pipelines"));
    for (size_t i = 0; i < pipelines.size(); ++i) pipelines[i] = pipeline(root / "pipelines" / i);
    return pipelines;
  }

 private:
  void expect_object(const Path& path, std::vector<std::string> keys,
                     const std::vector<std::string>& optional) const {
    const size_t required = keys.size();
    keys.insert(keys.end(), optional.begin(), optional.end());
    std::string list;
    for (const std::string& key : keys) list += format("{}\"{}\"", list.empty() ? "" : ", ", key);
    if (!document_[path].is_object()) document_.refuse(path, "expected an object with " + list);
    for (const auto& item : document_[path].items()) {
      if (std::ranges::count(keys, item.key()) == 0)
        document_.refuse(path / item.key(), "unknown key; expected " + list);
    }
    for (size_t i = 0; i < required; ++i) {
      if (!document_.has(path / keys[i])) document_.refuse(path, format("\"{}\" is missing", keys[i]));
    }
  }

  size_t size_of_list(const Path& path) const {
    if (!document_[path].is_array()) document_.refuse(path, "expected a list");
    return document_[path].size();
  }

  std::string text(const Path& path) const {
    if (!document_[path].is_string()) document_.refuse(path, "expected a string");
    return document_[path];
  }

  // A list that was written on Windows means the same elsewhere.
  std::filesystem::path file(const Path& path) const {
    std::string name = text(path);
    std::ranges::replace(name, '\\', '/');
    std::filesystem::path relative = path_of(name).lexically_normal();
    if (!relative.has_filename() || relative == "." || relative.has_root_path() ||
        *relative.begin() == ".." || name.find('\0') != std::string::npos)
      document_.refuse(path, "expected the path of a file inside the folder");
    return relative;
  }

  ListedPipeline pipeline(const Path& path) const {
    expect_object(path, {"stages"}, {"name", "specialize"});
    ListedPipeline listed{.name = document_.has(path / "name") ? text(path / "name") : "",
                          .place = document_.place(path)};
    listed.stages.resize(size_of_list(path / "stages"));
    if (listed.stages.empty()) document_.refuse(path / "stages", "a pipeline needs at least one stage");
    for (size_t i = 0; i < listed.stages.size(); ++i) {
      const Path stage = path / "stages" / i;
      expect_object(stage, {"input", "output"}, {});
      listed.stages[i] = {file(stage / "input"), file(stage / "output"), document_.place(stage)};
    }
    if (document_.has(path / "specialize")) listed.specialize = constants(path / "specialize");
    return listed;
  }

  std::vector<ConstantValue> constants(const Path& path) const {
    if (!document_[path].is_object()) document_.refuse(path, "expected an object, such as {\"0\": true}");
    std::vector<ConstantValue> values;
    for (const auto& item : document_[path].items()) {
      const std::optional<uint32_t> id = parse_c_integer<uint32_t>(item.key());
      const Json& value = item.value();
      if (!id) document_.refuse(path / item.key(), "the key must be the id of a specialization constant");
      if (value.is_structured() || value.is_null())
        document_.refuse(path / item.key(), "expected a number, a boolean or a string");
      values.push_back({*id, value.is_string() ? value.get<std::string>() : value.dump()});
    }
    return values;
  }

  const Document& document_;
};

}  // namespace

std::vector<ListedPipeline> parse_pipeline_list(const std::string& file, std::string_view text) {
  const Document document(file, text);
  return Reader(document).run();
}

}  // namespace satura::tool
