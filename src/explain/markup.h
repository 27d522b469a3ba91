// What satura's pages and pictures share.
#pragma once

#include <string>
#include <string_view>

namespace satura {

// Fit for the text of an element, or for an attribute in double quotes.
std::string escape(std::string_view text);

// All that comes before the content. The browser is told to fetch nothing.
std::string page_head(std::string_view title, std::string_view style);

}  // namespace satura
