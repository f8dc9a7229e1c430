#pragma once

#include "analysis.hpp"

namespace ockham::cli {

/// The analysis as one HTML page, with no scripts and no outside resources.
std::string report_page(const Analysis& analysis);

}  // namespace ockham::cli
