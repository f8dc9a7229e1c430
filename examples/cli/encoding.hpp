#pragma once

#include <ockham/io/csv_bytes.hpp>

namespace ockham::cli {

/// The same text as UTF-8, from any encoding that iconv knows.
ByteSource decoded(ByteSource bytes, const std::string& encoding);

/// A text in Unicode's NFC, where an accent is part of its letter.
std::string composed(const std::string& text);

}  // namespace ockham::cli
