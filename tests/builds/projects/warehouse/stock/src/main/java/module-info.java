module example.stock {
    requires static lombok;

    exports stock;
}
