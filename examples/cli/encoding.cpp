#include "encoding.hpp"

#include <iconv.h>
#include <utf8proc.h>

#include <cstdlib>

namespace ockham::cli {
namespace {

/// Turns another encoding into UTF-8, a block at a time.
class Decoder {
public:
    Decoder(ByteSource bytes, const std::string& encoding)
        : bytes_(std::move(bytes)),
          encoding_(encoding),
          state_(iconv_open("UTF-8", encoding.c_str())) {
        detail::require(reinterpret_cast<std::intptr_t>(state_) != -1, "--encoding is '", encoding,
                        "', which iconv does not know: try windows-1252, latin1 or utf-16");
    }
    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;
    ~Decoder() { iconv_close(state_); }

    std::size_t read(char* buffer, std::size_t size) {
        while (decoded_.size() < size && !drained_) decode_block();
        const std::size_t count = decoded_.copy(buffer, size);
        decoded_.erase(0, count);
        return count;
    }

private:
    void decode_block() {
        constexpr std::size_t block = 1 << 16;
        const std::size_t carried = raw_.size(), before = decoded_.size();
        raw_.resize(carried + block);
        raw_.resize(carried + bytes_.read(raw_.data() + carried, block));
        drained_ = raw_.size() < carried + block;
        std::size_t unread = raw_.size(), room = 16 * (unread + 4);
        decoded_.resize(before + room);
        char *from = raw_.data(), *to = decoded_.data() + before;
        iconv(state_, &from, &unread, &to, &room);
        const bool marked =
            offset_ == 0 && (raw_.starts_with("\xff\xfe") || raw_.starts_with("\xfe\xff"));
        offset_ += raw_.size() - unread;
        // A character that the block's end cuts in two is carried to the next.
        detail::require(unread == 0 || (errno == EINVAL && !drained_), bytes_.name, " is not ",
                        encoding_, " text at byte ", offset_ + 1, ": check --encoding");
        // Some encodings hold a letter back, in case an accent follows.
        if (drained_) iconv(state_, nullptr, nullptr, &to, &room);
        decoded_.resize(decoded_.size() - room);
        // iconv takes the byte order mark off UTF-16, but `predict` must pass it on.
        if (marked && !decoded_.starts_with("\ufeff")) decoded_.insert(0, "\ufeff");
        raw_.erase(0, raw_.size() - unread);
    }

    ByteSource bytes_;
    std::string encoding_;
    iconv_t state_;
    std::string raw_;
    std::string decoded_;
    std::size_t offset_ = 0;
    bool drained_ = false;
};

}  // namespace

ByteSource decoded(ByteSource bytes, const std::string& encoding) {
    bytes.read = std::bind_front(&Decoder::read, std::make_shared<Decoder>(bytes, encoding));
    return bytes;
}

std::string composed(const std::string& text) {
    utf8proc_uint8_t* made = nullptr;
    const utf8proc_ssize_t size =
        utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text),
                     &made, UTF8PROC_COMPOSE);
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(made, std::free);
    return size < 0 ? text : std::string(made, made + size);
}

}  // namespace ockham::cli
