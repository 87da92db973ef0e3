// Images of every type and format that the device lists, and their commands.

#include <algorithm>
#include <bit>

#include "harness/investigate/sequences/actions.hpp"
#include "harness/investigate/sequences/commands.hpp"
#include "harness/judge/model/rules.hpp"
#include "plans/trace/constants.hpp"

namespace clbench::sequences {
namespace {

using trace::Image;

bool has_slices(const Image& image) {
  return image.type == CL_MEM_OBJECT_IMAGE3D || image.type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
         image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
}

/// Returns the constants of a type, with `plain` first.
std::vector<Word> constants_from(std::string_view type, Word plain) {
  std::vector<Word> values{plain};
  for (const trace::Constant& constant : trace::constants_of(type)) {
    if (constant.value != plain) values.push_back(constant.value);
  }
  return values;
}

Image chosen_format(Generator& generator, Word flags) {
  require(generator.device.image_formats.has_value());
  const auto& listed = generator.device.image_formats.value();
  const Word given_access = flags & model::kernel_access_flags;
  const Word access = given_access != 0 ? given_access : CL_MEM_READ_WRITE;
  const auto has_format = [&](Word type, Word order, Word channel_type) {
    return listed.contains({access, type, order, channel_type}) &&
           trace::pixel_bytes_of(order, channel_type) != 0;
  };
  const std::vector<Word> channel_types = constants_from("cl_channel_type", CL_UNSIGNED_INT8);
  Chooser& choose = generator.choose;
  Image image;
  image.type = choose.constant(
      "cl_mem_object_type", constants_from("cl_mem_object_type", CL_MEM_OBJECT_IMAGE2D), 1,
      "an image of ", [&](Word type) { return has_format(type, CL_RGBA, CL_UNSIGNED_INT8); });
  image.order = choose.constant("cl_channel_order", constants_from("cl_channel_order", CL_RGBA), 1,
                                "an image of ", [&](Word order) {
                                  return std::ranges::any_of(channel_types, [&](Word one) {
                                    return has_format(image.type, order, one);
                                  });
                                });
  image.channel_type =
      choose.constant("cl_channel_type", channel_types, 1, "an image of ",
                      [&](Word one) { return has_format(image.type, image.order, one); });
  image.pixel_bytes = trace::pixel_bytes_of(image.order, image.channel_type);
  return image;
}

/// Chooses the pitches of host memory for pixels with this extent. 0 leaves one to its default.
std::pair<Word, Word> host_pitches(Generator& generator, const Image& image, Word width,
                                   Word height) {
  Chooser& choose = generator.choose;
  const Word row_gap = choose.number("row pitch", 0, 5, " with a row pitch");
  const Word row = (width + std::max<Word>(row_gap, 1) - 1) * image.pixel_bytes;
  const Word slice_gap =
      has_slices(image) ? choose.number("slice pitch", 0, 3, " with a slice pitch") : 0;
  const Word rows = image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : height;
  return {row_gap == 0 ? 0 : row, slice_gap == 0 ? 0 : row * (rows + slice_gap - 1)};
}

Arg description_of(const Image& image) {
  const bool is_volume = image.type == CL_MEM_OBJECT_IMAGE3D;
  const bool is_row_array = image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  const bool has_rows = image.type == CL_MEM_OBJECT_IMAGE2D || (has_slices(image) && !is_row_array);
  const Word layers = image.type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? image.size[2] : 0;
  return Arg::list({image.type, image.size[0], has_rows ? image.size[1] : 0,
                    is_volume ? image.size[2] : 0, is_row_array ? image.size[1] : layers,
                    image.row_pitch, image.slice_pitch, 0, 0, image.parent});
}

/// Makes the call that creates the image, with the function that the step chooses.
Call creation_of(Generator& generator, const Image& image, Word flags) {
  Args args{{"context", generator.context},
            {"flags", flags},
            {"image_format", Arg::list({image.order, image.channel_type})}};
  if ((flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR)) != 0)
    args.emplace_back("host_ptr", generator.host(image.whole().packed_size(), 16));
  const bool is_volume = image.type == CL_MEM_OBJECT_IMAGE3D && image.size[2] > 1;
  const bool has_old_function = !image.parent && (is_volume || image.type == CL_MEM_OBJECT_IMAGE2D);
  if (!has_old_function ||
      (generator.device.version >= 12 && !generator.choose.flag(" from a call of OpenCL 1.0", 4))) {
    args.emplace_back("image_desc", description_of(image));
    const bool has_properties =
        generator.device.version >= 30 && generator.choose.flag("clCreateImageWithProperties", 4);
    return generator.make(has_properties ? clCreateImageWithProperties : clCreateImage, args);
  }
  args.insert(args.end(), {{"image_width", image.size[0]},
                           {"image_height", image.size[1]},
                           {"image_row_pitch", image.row_pitch}});
  if (is_volume)
    args.insert(args.end(),
                {{"image_depth", image.size[2]}, {"image_slice_pitch", image.slice_pitch}});
  return generator.make(is_volume ? clCreateImage3D : clCreateImage2D, args);
}

/// Gives the image a buffer, if its type needs one or the step chooses so.
void choose_parent(Generator& generator, Image& image) {
  const Word alignment = generator.limit(CL_DEVICE_IMAGE_PITCH_ALIGNMENT);
  if (image.type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    image.parent = some_buffer(generator, "buffer");
    image.size[0] =
        std::min(image.size[0], generator.memory(image.parent).size / image.pixel_bytes);
  } else if (image.type == CL_MEM_OBJECT_IMAGE2D && alignment != 0 && alignment <= 256 &&
             generator.choose.flag("an image of two dimensions from a buffer", 3)) {
    image.row_pitch = (image.size[0] + alignment - 1) / alignment * alignment * image.pixel_bytes;
    image.parent = plain_buffer(generator, image.row_pitch * image.size[1]);
  }
}

const Image& image_of(const Generator& generator, Object image) {
  return generator.memory(image).image.value();
}

/// Chooses an origin for a region, and adds it as `name`.
void add_origin(Generator& generator, const Image& image, const Arg& region, std::string_view name,
                Args& args) {
  std::vector<Arg> origin;
  for (std::size_t axis = 0; axis < 3; ++axis)
    origin.emplace_back(generator.choose.number(std::string(name) + std::to_string(axis), 0,
                                                image.size.at(axis) - region.item(axis).number,
                                                " of a part"));
  args.emplace_back(name, Arg::list(std::move(origin)));
}

Arg add_region(Generator& generator, const std::array<Word, 3>& most, Args& args) {
  std::vector<Arg> region;
  for (std::size_t axis = 0; axis < 3; ++axis)
    region.emplace_back(
        generator.choose.number("region" + std::to_string(axis), most.at(axis), 1, " of a part"));
  return args.emplace_back("region", Arg::list(std::move(region))).second;
}

void transfer_image(Generator& generator, Function function) {
  generator.about(function);
  const Object name = some_image(generator);
  const Image& image = image_of(generator, name);
  Args args{{"image", name}};
  const Arg region = add_box(generator, name, "origin", args);
  const auto [row_pitch, slice_pitch] =
      host_pitches(generator, image, region.item(0).number, region.item(1).number);
  const Word size = image.region({}, region, 0, 0).packed_size();
  args.insert(args.end(),
              {{"row_pitch", row_pitch},
               {"slice_pitch", slice_pitch},
               {"ptr", generator.host(function == clEnqueueWriteImage ? size : 0, 16)}});
  enqueue(generator, function, args);
}

void copy_with_buffer(Generator& generator, Function function) {
  generator.about(function);
  const bool to_buffer = function == clEnqueueCopyImageToBuffer;
  const Object name = some_image(generator);
  const Image& image = image_of(generator, name);
  Args args{{to_buffer ? "src_image" : "dst_image", name}};
  const Arg region = add_box(generator, name, to_buffer ? "src_origin" : "dst_origin", args);
  const Word size = image.region({}, region, 0, 0).packed_size();
  Object buffer = some_buffer(generator, "buffer");
  if (generator.memory(buffer).size < size) buffer = plain_buffer(generator, size + 32);
  const Word spare_pixels = (generator.memory(buffer).size - size) / image.pixel_bytes;
  args.emplace_back(to_buffer ? "dst_buffer" : "src_buffer", buffer);
  args.emplace_back(
      to_buffer ? "dst_offset" : "src_offset",
      image.pixel_bytes * generator.choose.number("offset", 0, spare_pixels, " at an offset"));
  enqueue(generator, function, args);
}

/// Returns one channel of a fill's colour. Unless `is_extreme`, the format can hold its value.
std::uint32_t channel_value(Word type, Word random, bool is_extreme) {
  const auto bits = static_cast<std::uint32_t>(random >> 32);
  switch (type) {
    case CL_SIGNED_INT8:
    case CL_SIGNED_INT16:
    case CL_SIGNED_INT32:
      return is_extreme ? bits : bits % 256 - 128;
    case CL_UNSIGNED_INT8:
    case CL_UNSIGNED_INT16:
    case CL_UNSIGNED_INT32:
      return is_extreme ? bits : bits % 256;
    default:
      constexpr std::array extremes{0.0F, 1.0F, -1.0F, 1.5F, -0.5F, 70000.0F};
      return std::bit_cast<std::uint32_t>(is_extreme ? extremes.at(bits % extremes.size())
                                                     : static_cast<float>(bits % 10007) / 10007);
  }
}

}  // namespace

Object create_image(Generator& generator) {
  Chooser& choose = generator.choose;
  choose.note("an image");
  Word flags = memory_flags(generator, "an image", false);
  Image image = chosen_format(generator, flags);
  const bool is_row =
      image.type == CL_MEM_OBJECT_IMAGE1D || image.type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
  image.size[0] = choose.number("width", 8, 33) - choose.number("narrower", 0, 7);
  if (!is_row) image.size[1] = choose.number("height", 5, 1);
  if (has_slices(image) && image.type != CL_MEM_OBJECT_IMAGE1D_ARRAY)
    image.size[2] = choose.number("depth", 3, 1);
  choose_parent(generator, image);
  if (image.parent) flags &= ~model::host_pointer_flags;
  if ((flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR)) != 0)
    std::tie(image.row_pitch, image.slice_pitch) =
        host_pitches(generator, image, image.size[0], image.size[1]);
  return generator.add_or_spoil(creation_of(generator, image, flags));
}

Object some_image(Generator& generator) {
  return generator.some(
      "image", Kind::mem, [&](Object object) { return generator.memory(object).image.has_value(); },
      create_image);
}

Arg add_box(Generator& generator, Object image, std::string_view origin, Args& args) {
  Arg region = add_region(generator, image_of(generator, image).size, args);
  add_origin(generator, image_of(generator, image), region, origin, args);
  return region;
}

void write_image(Generator& generator) { transfer_image(generator, clEnqueueWriteImage); }

void read_image(Generator& generator) { transfer_image(generator, clEnqueueReadImage); }

void copy_image(Generator& generator) {
  generator.about(clEnqueueCopyImage);
  const Object source = some_image(generator);
  const Image from = image_of(generator, source);
  Object target = generator.some("target", Kind::mem, [&](Object object) {
    const auto& image = generator.memory(object).image;
    return image && image->order == from.order && image->channel_type == from.channel_type;
  });
  if (target == source && !generator.choose.flag(" within one object", 3)) {
    const Chooser::Plainly plainly(generator.choose);
    const Image flat{
        CL_MEM_OBJECT_IMAGE2D, from.order, from.channel_type, from.pixel_bytes, {9, 6, 1}};
    target = generator.add(creation_of(generator, flat, CL_MEM_COPY_HOST_PTR));
  }
  Args args;
  std::pair images{source, target};
  if (generator.choose.number("backwards", 0, 1) != 0) std::swap(images.first, images.second);
  const Image to = image_of(generator, target);
  std::array<Word, 3> most{};
  for (std::size_t axis = 0; axis < 3; ++axis)
    most.at(axis) = std::min(from.size.at(axis), to.size.at(axis));
  // No text says how the layers of a 1-D array go into the rows of another type.
  if ((from.type == CL_MEM_OBJECT_IMAGE1D_ARRAY) != (to.type == CL_MEM_OBJECT_IMAGE1D_ARRAY))
    most[1] = 1;
  if (source == target) most[0] = (most[0] + 1) / 2;
  const Arg region = add_region(generator, most, args);
  add_origin(generator, image_of(generator, images.first), region, "src_origin", args);
  add_origin(generator, image_of(generator, images.second), region, "dst_origin", args);
  args.insert(args.end(), {{"src_image", images.first}, {"dst_image", images.second}});
  enqueue(generator, clEnqueueCopyImage, args);
}

void fill_image(Generator& generator) {
  generator.about(clEnqueueFillImage);
  const Object image = some_image(generator);
  const bool is_extreme = generator.choose.flag(" with an extreme colour", 3);
  std::vector<std::uint32_t> colour;
  for (const char* channel : {"red", "green", "blue", "alpha"})
    colour.push_back(channel_value(image_of(generator, image).channel_type,
                                   generator.noise(channel), is_extreme));
  Args args{{"image", image}, {"fill_color", Arg::of(trace::Data(bytes_of_each(colour)))}};
  add_box(generator, image, "origin", args);
  enqueue(generator, clEnqueueFillImage, args);
}

void copy_image_to_buffer(Generator& generator) {
  copy_with_buffer(generator, clEnqueueCopyImageToBuffer);
}

void copy_buffer_to_image(Generator& generator) {
  copy_with_buffer(generator, clEnqueueCopyBufferToImage);
}

}  // namespace clbench::sequences
