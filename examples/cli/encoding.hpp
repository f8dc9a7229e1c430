#pragma once

#include <string>

namespace ockham::cli {

/// A text in Unicode's NFC, where an accent is part of its letter.
std::string composed(const std::string& text);

}  // namespace ockham::cli
