#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace clbench {

/// XXH3 of `data`. Stored identities depend on it, so it never changes.
std::uint64_t hash64(std::string_view data);

/// hash64 as 16 hexadecimal digits.
std::string hash_text(std::string_view data);

/// 128 bits of XXH3 as 32 hexadecimal digits: the name of a blob.
std::string content_digest(std::string_view data);

/// 128 random bits as 32 hexadecimal digits: unique across machines.
std::string unique_key();

}  // namespace clbench
