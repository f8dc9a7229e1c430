#pragma once

// Tables that are not UTF-8. This header is not part of ockham.hpp, since it needs iconv or
// Windows.

#include <ockham/detail/platform/transcoder.hpp>
#include <ockham/io/csv_bytes.hpp>

namespace ockham {

namespace detail {

/// Turns another encoding into UTF-8, a block at a time.
class Decoder {
public:
    Decoder(ByteSource bytes, const std::string& encoding)
        : bytes_(std::move(bytes)), encoding_(encoding), transcoder_(encoding) {
        require(transcoder_.known(), "the option encoding is '", encoding,
                "', which this system does not know: try windows-1252, latin1 or utf-16");
    }

    std::size_t read(char* buffer, std::size_t size) {
        while (decoded_.size() < size && !drained_) decode_block();
        const std::size_t count = decoded_.copy(buffer, size);
        decoded_.erase(0, count);
        return count;
    }

private:
    /// A character that the block's end cuts in two stays in `raw_` for the next.
    void decode_block() {
        constexpr std::size_t block = 1 << 16;
        const std::size_t carried = raw_.size();
        raw_.resize(carried + block);
        const std::size_t got = bytes_.read(raw_.data() + carried, block);
        raw_.resize(carried + got);
        drained_ = got < block;
        const bool marked =
            taken_ == 0 && (raw_.starts_with("\xff\xfe") || raw_.starts_with("\xfe\xff"));
        taken_ += got;
        const bool sound = transcoder_.convert(raw_, drained_, decoded_);
        require(sound, bytes_.name, " is not ", encoding_, " text at byte ",
                taken_ - raw_.size() + 1, ": check the option encoding");
        // iconv takes the byte order mark off UTF-16, but a reader reports it.
        if (marked && !decoded_.starts_with("\ufeff")) decoded_.insert(0, "\ufeff");
    }

    ByteSource bytes_;
    std::string encoding_;
    Transcoder transcoder_;
    std::string raw_;
    std::string decoded_;
    std::uint64_t taken_ = 0;
    bool drained_ = false;
};

}  // namespace detail

/// The same text as UTF-8, from an encoding such as "windows-1252" or "utf-16".
inline ByteSource decoded(const ByteSource& bytes, const std::string& encoding) {
    return {bytes.name,
            [decoder = std::make_shared<detail::Decoder>(bytes, encoding)](
                char* buffer, std::size_t size) { return decoder->read(buffer, size); }};
}

#ifdef OCKHAM_SYSTEM_COMPOSES
/// `composed_by_system(text)` is in Unicode's NFC, for `CsvOptions::normalize`.
using detail::composed_by_system;
#endif

}  // namespace ockham
