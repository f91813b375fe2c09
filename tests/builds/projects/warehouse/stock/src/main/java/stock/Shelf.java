package stock;

import lombok.AllArgsConstructor;
import lombok.Getter;

/** This file is saved in ISO-8859-1. */
@Getter
@AllArgsConstructor
public class Shelf {
    public static final String LABEL = "étagère";

    private final int count;

    public boolean holds(int wanted) {
        return wanted < getCount();
    }
}
