// The rules for making buffers, images, pipes and SVM.

#include <bit>

#include "harness/judge/model/rules.hpp"

namespace clbench::model {
namespace {

bool exclude_each_other(Word flags) {
  return std::popcount(flags & kernel_access_flags) > 1 ||
         std::popcount(flags & host_access_flags) > 1 ||
         ((flags & CL_MEM_USE_HOST_PTR) != 0 &&
          (flags & host_pointer_flags) != CL_MEM_USE_HOST_PTR);
}

void check_known_flags(Rules& rules, Word flags) {
  rules.open_if((flags & ~(kernel_access_flags | host_access_flags | host_pointer_flags)) != 0 ||
                    ((flags & host_access_flags) != 0 && rules.version() < 12),
                "it has flags that the model does not know");
  rules.unsupported_if(rules.call["properties"].items().size() > 1,
                       "it has an extension's properties");
}

void check_host_pointer(Rules& rules, Word flags, Word size) {
  const Arg& pointer = rules.call["host_ptr"];
  rules.refused_if(
      pointer.is_null() == ((flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0),
      CL_INVALID_HOST_PTR, "host_ptr and the flags disagree");
  const Memory* svm = rules.state.memory(pointer);
  rules.unsupported_if(svm != nullptr && trace::saturated_sum(pointer.number, size) > svm->size,
                       "it is larger than its SVM allocation");
}

void check_inherited_flags(Rules& rules, Word flags, const Memory& parent) {
  const auto widens = [&](Word group, Word narrow) {
    return (parent.flags & narrow) != 0 &&
           (flags & group & ~parent.flags & ~CL_MEM_HOST_NO_ACCESS) != 0;
  };
  rules.refused_if((flags & host_pointer_flags) != 0, CL_INVALID_VALUE,
                   "the flags for host memory can only be inherited");
  rules.refused_if(widens(kernel_access_flags, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY) ||
                       widens(host_access_flags, host_access_flags),
                   CL_INVALID_VALUE, "its flags allow what its parent's forbid");
}

void check_allocation_size(Rules& rules, Word size) {
  rules.exceeds_device_if(size > rules.limit(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                          "it is larger than CL_DEVICE_MAX_MEM_ALLOC_SIZE");
}

void check_sub_buffer(Rules& rules, Word flags) {
  const Call& call = rules.call;
  const Memory& parent = *rules.state.memory(call["buffer"]);
  const Word origin = call["buffer_create_info"].item(0).number;
  const Word size = call["buffer_create_info"].item(1).number;
  rules.refused_if(parent.type != CL_MEM_OBJECT_BUFFER ||
                       static_cast<bool>(rules.state.life(call["buffer"].object)->parent),
                   CL_INVALID_MEM_OBJECT, "its parent is not a whole buffer");
  check_inherited_flags(rules, flags, parent);
  rules.refused_if(call["buffer_create_type"].number != CL_BUFFER_CREATE_TYPE_REGION ||
                       call["buffer_create_info"].is_null(),
                   CL_INVALID_VALUE, "it has no region");
  rules.refused_if(size == 0, CL_INVALID_BUFFER_SIZE, "its size is 0");
  rules.refused_if(trace::saturated_sum(origin, size) > parent.size, CL_INVALID_VALUE,
                   "its region is out of bounds");
  const Word alignment = std::max<Word>(1, rules.limit(CL_DEVICE_MEM_BASE_ADDR_ALIGN, 8) / 8);
  rules.exceeds_device_if(origin % alignment != 0,
                          "its origin is not a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN");
  // The specification forbids such flags but lists no error here, so a driver may accept them.
  if (rules.may_go_on() &&
      rules.unsupported_if(exclude_each_other(flags), "its flags exclude each other"))
    rules.report(Mistake::invalid_call, true, 0,
                 "clCreateSubBuffer is invalid: its flags exclude each other",
                 call.prototype().section);
}

void check_image_limits(Rules& rules, const trace::Image& image, Word flags) {
  const auto limit = [&](unsigned query) { return rules.limit(query); };
  std::array<Word, 3> most{limit(CL_DEVICE_IMAGE2D_MAX_WIDTH), limit(CL_DEVICE_IMAGE2D_MAX_HEIGHT),
                           limit(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE)};
  if (image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY) most[1] = most[2];
  if (image.type == CL_MEM_OBJECT_IMAGE1D_BUFFER) most[0] = limit(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE);
  if (image.type == CL_MEM_OBJECT_IMAGE3D)
    most = {limit(CL_DEVICE_IMAGE3D_MAX_WIDTH), limit(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
            limit(CL_DEVICE_IMAGE3D_MAX_DEPTH)};
  rules.exceeds_device_if(limit(CL_DEVICE_IMAGE_SUPPORT) == 0, "the device has no images");
  if (rules.device != nullptr && rules.device->image_formats) {
    const Word access =
        (flags & kernel_access_flags) == 0 ? CL_MEM_READ_WRITE : flags & kernel_access_flags;
    rules.exceeds_device_if(!rules.device->image_formats->contains(
                                {access, image.type, image.order, image.channel_type}),
                            "clGetSupportedImageFormats does not list its format");
  }
  rules.unsupported_if(image.pixel_bytes == 0, "the size of its pixels is not known");
  rules.exceeds_device_if(image.size[0] > most[0] ||
                              (image.size[1] > 1 && image.size[1] > most[1]) ||
                              (image.size[2] > 1 && image.size[2] > most[2]),
                          "it is larger than the device's images");
  check_allocation_size(rules, image.whole().end());
}

void check_image_parent(Rules& rules, const trace::Image& image, const Memory& parent) {
  if (image.type != CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    const Word alignment = rules.limit(CL_DEVICE_IMAGE_PITCH_ALIGNMENT, 1);
    const Word pitch = image.row_pitch != 0 ? image.row_pitch : image.whole().width;
    const Word unit = trace::saturated_product(alignment, image.pixel_bytes);
    rules.exceeds_device_if(
        image.type != CL_MEM_OBJECT_IMAGE2D || (!parent.image && (unit == 0 || pitch % unit != 0)),
        "the device makes no such image from a buffer");
    rules.open_if(true, "the alignment that it needs depends on the device");
  }
  if (parent.image) {
    rules.unsupported_if(
        parent.image->size != image.size || parent.image->pixel_bytes != image.pixel_bytes,
        "it differs in size from the image that it is made from");
  } else {
    rules.refused_if(image.whole().end() > parent.size, CL_INVALID_IMAGE_DESCRIPTOR,
                     "it is larger than its buffer");
  }
  rules.open_if(parent.offset != 0 || parent.host_pointer.object, "its buffer may be misaligned");
}

void check_image(Rules& rules, Word flags) {
  const Call& call = rules.call;
  rules.refused_if(call["image_format"].is_null(), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                   "it has no format");
  const auto image = trace::image_made_by(call);
  if (rules.refused_if(!image, CL_INVALID_IMAGE_DESCRIPTOR, "it has no description") ||
      rules.refused_if(
          image->type < CL_MEM_OBJECT_IMAGE2D || image->type > CL_MEM_OBJECT_IMAGE1D_BUFFER,
          CL_INVALID_IMAGE_DESCRIPTOR, "there is no such type of image") ||
      rules.refused_if(image->size[0] == 0 || image->size[1] == 0 || image->size[2] == 0,
                       CL_INVALID_IMAGE_SIZE, "one of its sizes is 0"))
    return;
  const Memory* parent = rules.state.memory(image->parent);
  const Region whole = image->whole();
  if (parent != nullptr) {
    check_inherited_flags(rules, flags, *parent);
    check_image_parent(rules, *image, *parent);
    if ((flags & kernel_access_flags) == 0) flags |= parent->flags & kernel_access_flags;
  }
  rules.refused_if(
      image->type == CL_MEM_OBJECT_IMAGE1D_BUFFER && (parent == nullptr || parent->image),
      CL_INVALID_IMAGE_DESCRIPTOR, "it has no buffer");
  check_host_pointer(rules, flags, whole.end());
  const bool has_slices =
      image->type == CL_MEM_OBJECT_IMAGE3D || image->type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  const bool has_layers = has_slices || image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  rules.refused_if(call["host_ptr"].is_null() && parent == nullptr &&
                       (image->row_pitch != 0 || (has_layers && image->slice_pitch != 0)),
                   CL_INVALID_IMAGE_DESCRIPTOR, "it has a pitch but no host memory");
  if (image->pixel_bytes != 0)
    rules.refused_if(whole.row_pitch < whole.width || whole.row_pitch % image->pixel_bytes != 0 ||
                         (has_slices && whole.slice_pitch / whole.row_pitch < whole.rows),
                     CL_INVALID_IMAGE_DESCRIPTOR, "a pitch is too small, or splits a pixel");
  const Word row = image->row_pitch != 0 ? image->row_pitch : whole.width;
  rules.open_if(
      image->slice_pitch != 0 && (!has_layers || row == 0 || image->slice_pitch % row != 0),
      "its slice pitch is not a multiple of its row pitch");
  rules.open_if(call.function == Function::clCreateImage3D && image->size[2] == 1,
                "its depth is 1");
  rules.unsupported_if(
      call["image_desc"].item(7).number != 0 || call["image_desc"].item(8).number != 0,
      "it has mipmaps or samples");
  check_image_limits(rules, *image, flags);
}

void check_svm(Rules& rules, Word flags, Word size) {
  const Word capabilities = rules.limit(CL_DEVICE_SVM_CAPABILITIES);
  const Word needed =
      CL_DEVICE_SVM_COARSE_GRAIN_BUFFER |
      ((flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0 ? CL_DEVICE_SVM_FINE_GRAIN_BUFFER : 0) |
      ((flags & CL_MEM_SVM_ATOMICS) != 0 ? CL_DEVICE_SVM_ATOMICS : 0);
  rules.exceeds_device_if((needed & ~capabilities) != 0, "the device lacks this kind of SVM");
  rules.refused_if(size == 0, CL_INVALID_VALUE, "its size is 0");
  rules.refused_if(std::popcount(rules.call["alignment"].number) > 1, CL_INVALID_VALUE,
                   "its alignment is not a power of two");
  check_allocation_size(rules, size);
  rules.open_if(true, "a null pointer does not say why there is no memory");
}

}  // namespace

void check_memory_creation(Rules& rules) {
  const Call& call = rules.call;
  const Word flags = call["flags"].number, size = call["size"].number;
  if (call.function == Function::clSVMAlloc) return check_svm(rules, flags, size);
  if (rules.open_if(call.function == Function::clCreatePipe, "pipes are optional")) return;
  check_known_flags(rules, flags);
  if (call.function == Function::clCreateSubBuffer) return check_sub_buffer(rules, flags);
  rules.refused_if(exclude_each_other(flags), CL_INVALID_VALUE, "its flags exclude each other");
  if (call.prototype().find("image_format")) return check_image(rules, flags);
  rules.refused_if(size == 0, CL_INVALID_BUFFER_SIZE, "its size is 0");
  check_host_pointer(rules, flags, size);
  check_allocation_size(rules, size);
}

}  // namespace clbench::model
