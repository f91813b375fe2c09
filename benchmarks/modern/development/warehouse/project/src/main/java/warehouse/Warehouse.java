package warehouse;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

public class Warehouse {
    public record Bin(String code, String sku, int quantity) {}

    private final List<Bin> bins;

    public Warehouse(List<Bin> bins) {
        this.bins = List.copyOf(bins);
    }

    public int totalUnits() {
        return bins.stream().mapToInt(Bin::quantity).sum();
    }

    public List<String> emptyBins() {
        return bins.stream().filter(bin -> bin.quantity() == 0).map(Bin::code).sorted().toList();
    }

    public Map<String, Integer> stockBySku() {
        return bins.stream().collect(Collectors.toMap(Bin::sku, Bin::quantity));
    }

    public boolean canShip(String sku, int wanted) {
        return stockBySku().getOrDefault(sku, 0) >= wanted;
    }
}
