#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>

#include <jpeglib.h>
#include <jerror.h>

// TurboJPEG tells only of a file's first warning. libjpeg tells of each, but gives up by longjmp,
// which Swift cannot take.
struct satchel_jpeg_errors {
  struct jpeg_error_mgr manager;
  jmp_buf way_out;
};

static inline void satchel_jpeg_give_up(j_common_ptr info) {
  longjmp(((struct satchel_jpeg_errors *)info->err)->way_out, 1);
}

static inline void satchel_jpeg_message(j_common_ptr info, int level) {
  int code = info->err->msg_code;
  // Many phones write files that draw one of these, though no pixel is lost. Bytes that are left
  // over before a restart marker mean that the rows before it were misread.
  bool is_padding = code == JWRN_EXTRANEOUS_DATA && (info->err->msg_parm.i[1] & 0xf8) != JPEG_RST0;
  bool is_harmless = is_padding || code == JWRN_NOT_SEQUENTIAL || code == JWRN_JFIF_MAJOR ||
                     code == JWRN_ADOBE_XFORM;
  if (level < 0 && !is_harmless) satchel_jpeg_give_up(info);
}

// Each scan of a progressive file goes over the whole picture. TurboJPEG has the same limit.
static inline void satchel_jpeg_count_scans(j_common_ptr info) {
  if (((j_decompress_ptr)info)->input_scan_number > 500) satchel_jpeg_give_up(info);
}

// Whether every pixel can be decoded. It decodes at an eighth of the size, and keeps nothing.
static inline bool satchel_jpeg_is_whole(const unsigned char *bytes, unsigned long count) {
  struct jpeg_decompress_struct info = {0};
  struct satchel_jpeg_errors errors;
  struct jpeg_progress_mgr progress = {.progress_monitor = satchel_jpeg_count_scans};
  info.err = jpeg_std_error(&errors.manager);
  errors.manager.error_exit = satchel_jpeg_give_up;
  errors.manager.emit_message = satchel_jpeg_message;
  if (setjmp(errors.way_out)) {
    jpeg_destroy_decompress(&info);
    return false;
  }
  jpeg_create_decompress(&info);
  info.progress = &progress;
  jpeg_mem_src(&info, bytes, count);
  jpeg_read_header(&info, TRUE);
  info.scale_denom = 8;
  jpeg_start_decompress(&info);
  JSAMPARRAY row = info.mem->alloc_sarray(
      (j_common_ptr)&info, JPOOL_IMAGE, info.output_width * info.output_components, 1);
  while (info.output_scanline < info.output_height) jpeg_read_scanlines(&info, row, 1);
  jpeg_finish_decompress(&info);
  jpeg_destroy_decompress(&info);
  return true;
}
