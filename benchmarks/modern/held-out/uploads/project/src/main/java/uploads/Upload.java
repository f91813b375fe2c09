package uploads;

public record Upload(String fileName, long bytes) {
    private static final long MEGABYTE = 1024 * 1024;

    public String extension() {
        int dot = fileName.lastIndexOf('.');
        return dot < 0 ? "" : fileName.substring(dot + 1);
    }

    public String contentType() {
        return switch (extension()) {
            case "jpg", "jpeg" -> "image/jpeg";
            case "png" -> "image/png";
            case "pdf" -> "application/pdf";
            case "txt", "log" -> "text/plain";
            default -> "application/octet-stream";
        };
    }

    public boolean isImage() {
        return contentType().startsWith("image/");
    }

    public boolean fitsQuota() {
        return bytes <= (isImage() ? 5 : 20) * MEGABYTE;
    }

    public Upload renamed(String stem) {
        return new Upload(extension().isEmpty() ? stem : stem + "." + extension(), bytes);
    }
}
