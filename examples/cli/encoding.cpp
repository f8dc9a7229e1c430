#include "encoding.hpp"

#include <ockham/io/encoding.hpp>

#ifndef OCKHAM_SYSTEM_COMPOSES
#include <utf8proc.h>
#endif

#include <cstdlib>

namespace ockham::cli {

std::string composed(const std::string& text) {
#ifdef OCKHAM_SYSTEM_COMPOSES
    return composed_by_system(text);
#else
    utf8proc_uint8_t* made = nullptr;
    const utf8proc_ssize_t size =
        utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text),
                     &made, UTF8PROC_COMPOSE);
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(made, std::free);
    return size < 0 ? text : std::string(made, made + size);
#endif
}

}  // namespace ockham::cli
