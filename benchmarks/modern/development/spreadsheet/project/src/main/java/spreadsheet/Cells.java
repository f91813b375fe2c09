package spreadsheet;

import java.util.List;

public final class Cells {
    private Cells() {}

    public static boolean isBlank(Object cell) {
        return cell == null || cell instanceof String text && text.isBlank();
    }

    public static double sum(List<?> cells) {
        double total = 0;
        for (Object cell : cells) {
            if (cell instanceof Double value) {
                total += value.doubleValue();
            }
        }
        return total;
    }

    public static String display(Object cell) {
        if (isBlank(cell)) {
            return "";
        }
        if (cell instanceof Boolean flag) {
            return flag ? "TRUE" : "FALSE";
        }
        return cell.toString();
    }

    public static long countFilled(List<?> cells) {
        return cells.stream().filter(cell -> !isBlank(cell)).count();
    }
}
