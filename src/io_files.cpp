#include <ockham/io/detail/drafts.hpp>
