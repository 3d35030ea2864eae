#include "verify/emulator/machine/decode/image.hpp"

#include <algorithm>

#include "verify/emulator/machine/address_map.hpp"
#include "verify/emulator/machine/decode/linker.hpp"
#include "verify/emulator/machine/decode/types.hpp"
#include "verify/emulator/machine/errors.hpp"
#include "verify/emulator/ptx/parser.hpp"

namespace scanlab::emulator {
namespace {

/// The driver reserves some shared memory in every block, and cooperative groups keep the barriers
/// of their larger tiles there. The special register that has its address can serve as its name.
constexpr ptx::declaration reserved_shared{.space = ".shared",
                                           .type = ".b8",
                                           .name = "%reserved_smem_offset_1",
                                           .alignment = 16,
                                           .elements = 288,
                                           .external = true};

template <class Word>
const std::byte* repeated(std::map<Word, per_lane<Word>>& rows, Word value) {
  const auto [row, is_new] = rows.try_emplace(value);
  if (is_new) row->second.fill(value);
  return reinterpret_cast<const std::byte*>(row->second.data());
}

allocation_kind kind_of(const ptx::declaration& declared) {
  if (declared.managed) return allocation_kind::managed;
  return declared.space == ".const" ? allocation_kind::constant : allocation_kind::variable;
}

}  // namespace

module_image::module_image(device_memory& memory, std::string text)
    : memory_(memory), text_(std::move(text)), outline_(ptx::parse_outline(text_)) {
  outline_.variables[reserved_shared.name] = reserved_shared;
}

void module_image::link(std::size_t place, std::function<std::vector<module_image*>()> find_parts) {
  place_ = place;
  find_parts_ = std::move(find_parts);
}

const std::vector<module_image*>& module_image::parts() {
  if (parts_.empty()) parts_ = find_parts_ ? find_parts_() : std::vector{this};
  return parts_;
}

const ptx::function* module_image::own_function(std::string_view name) const {
  const auto found = outline_.function_index.find(name);
  return found == outline_.function_index.end() ? nullptr : &outline_.functions[found->second];
}

const ptx::declaration* module_image::own_declaration(std::string_view name) const {
  const auto found = outline_.variables.find(name);
  return found == outline_.variables.end() ? nullptr : &found->second;
}

const ptx::function* module_image::function(std::string_view name) {
  const ptx::function* own = own_function(name);
  if (own == nullptr || (own->body && own->linked != ptx::linkage::weak)) return own;
  for (const module_image* part : parts()) {
    const ptx::function* other = part->own_function(name);
    if (other != nullptr && other->body && other->linked != ptx::linkage::own) return other;
  }
  return own;
}

module_image& module_image::home_of_variable(std::string_view name) {
  const ptx::declaration* own = own_declaration(name);
  if (own == nullptr || (!own->external && own->linked != ptx::linkage::weak)) return *this;
  for (module_image* part : parts()) {
    const ptx::declaration* other = part->own_declaration(name);
    if (other != nullptr && !other->external && other->linked != ptx::linkage::own) return *part;
  }
  return *this;
}

const ptx::declaration* module_image::declaration(std::string_view name) {
  return home_of_variable(name).own_declaration(name);
}

module_image& module_image::home_of(const ptx::function& function) {
  const auto holds = [&](const module_image* part) {
    const std::vector<ptx::function>& all = part->outline_.functions;
    return std::less_equal{}(all.data(), &function) &&
           std::less{}(&function, all.data() + all.size());
  };
  return holds(this) ? *this : **std::ranges::find_if(parts(), holds);
}

u64 module_image::address_of(const ptx::function& function) {
  constexpr u64 spacing = 16;  // Pointers to member functions use the low bit as a flag.
  constexpr u64 room_of_part = u64{1} << 24U;
  const module_image& home = home_of(function);
  const auto index = static_cast<u64>(&function - home.outline_.functions.data());
  return address_map::functions + spacing * (home.place_ * room_of_part + index);
}

const ptx_kernel* module_image::kernel(std::string_view name) {
  const ptx::function* entry = own_function(name);
  if (entry == nullptr || !entry->is_kernel || !entry->body) return nullptr;
  std::unique_ptr<ptx_kernel>& decoded = kernels_[entry->name];
  if (!decoded) decoded = link_kernel(*this, *entry);
  return decoded.get();
}

const ptx::declaration* module_image::stored_variable(std::string_view name) const {
  const ptx::declaration* found = own_declaration(name);
  return found == nullptr || found->space == ".shared" || found->external ? nullptr : found;
}

/// Initial values may point at other variables, in chains and in cycles, hence the work list.
const device_allocation* module_image::variable(std::string_view name) {
  if (module_image& home = home_of_variable(name); &home != this) return home.variable(name);
  const ptx::declaration* declared = stored_variable(name);
  if (declared == nullptr) return nullptr;
  std::vector<const ptx::declaration*> fresh;
  try {
    const device_allocation& allocation = allocate(*declared, fresh);
    for (std::size_t done = 0; done < fresh.size();) initialise(*fresh[done++], fresh);
    return &allocation;
  } catch (const emulator_error&) {
    // Leave nothing half made, so that asking again fails again.
    for (const ptx::declaration* undone : fresh) {
      memory_.free(variables_.extract(undone->name).mapped()->address);
    }
    throw;
  }
}

const device_allocation& module_image::allocate(
    const ptx::declaration& declared, std::vector<const ptx::declaration*>& uninitialised) {
  if (const auto known = variables_.find(declared.name); known != variables_.end()) {
    return *known->second;
  }
  const u64 elements = declared.elements == 0 && declared.initializer
                           ? ptx::parse_initializer(*declared.initializer).size()
                           : declared.elements;
  const device_allocation& allocation = memory_.allocate(
      elements * size_of(type_of(declared)), kind_of(declared), std::string(declared.name));
  variables_[declared.name] = &allocation;
  uninitialised.push_back(&declared);
  return allocation;
}

void module_image::initialise(const ptx::declaration& declared,
                              std::vector<const ptx::declaration*>& uninitialised) {
  const device_allocation& allocation = *variables_.at(declared.name);
  memory_.fill(allocation.address, std::byte{0}, allocation.size);
  if (!declared.initializer) return;

  const ptx_type type = type_of(declared);
  const auto value_of = [&](const ptx::operand& element) -> u64 {
    if (element.form != ptx::operand_form::name) return literal_bits(element, type, declared.line);
    if (const ptx::function* target = function(element.name)) return address_of(*target);
    if (module_image& home = home_of_variable(element.name); &home != this) {
      if (const device_allocation* other = home.variable(element.name))
        return other->address + element.value;
    }
    const ptx::declaration* target = stored_variable(element.name);
    if (target == nullptr) {
      ptx::malformed(declared.line, ptx::in_quotes(element.name) + " is not declared");
    }
    return allocate(*target, uninitialised).address + element.value;
  };
  const auto elements = ptx::parse_initializer(*declared.initializer);
  const std::size_t size = size_of(type);
  if (elements.size() * size > allocation.size || size > sizeof(u64)) {
    ptx::malformed(declared.line,
                   "the initial value does not fit " + ptx::in_quotes(declared.name));
  }
  std::vector<std::byte> bytes(elements.size() * size);
  for (std::size_t i = 0; i < elements.size(); ++i) {
    const u64 mask = elements[i].byte_mask;
    const u64 value = value_of(elements[i].value);
    store_bytes(&bytes[i * size], mask == 0 ? value : value >> std::countr_zero(mask), size);
  }
  memory_.write(allocation.address, bytes);
}

void module_image::free_variables() {
  for (const auto& [name, allocation] : variables_) memory_.free(allocation->address);
  variables_.clear();
}

const std::byte* module_image::constant_row(u64 value, bool wide) {
  return wide ? repeated(wide_constants_, value)
              : repeated(narrow_constants_, static_cast<u32>(value));
}

const source_location* module_image::add_location(const ptx::location& place,
                                                  const source_location* caller) {
  const auto file = outline_.files.find(place.file);
  const std::string_view name =
      file != outline_.files.end() ? std::string_view(file->second) : "unknown file";
  return &locations_.emplace_back(source_location{name, place.line, place.column, caller});
}

}  // namespace scanlab::emulator
