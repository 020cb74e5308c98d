-- One row for each matter: all who are walled off from it.
CREATE TABLE walls (
    target text PRIMARY KEY CHECK (target LIKE 'matter:_%'),
    principals text[] NOT NULL,
    reason text
);
-- Otherwise an update leaves out a long list that it did not change.
ALTER TABLE walls REPLICA IDENTITY FULL;
CREATE PUBLICATION walls FOR TABLE walls;

-- A row that is gone sends nothing, so its wall would stand with no trace here.
CREATE FUNCTION refuse_removal() RETURNS trigger LANGUAGE plpgsql AS
$$ BEGIN RAISE 'To lift a wall, set its principals to {}.'; END $$;
CREATE TRIGGER kept BEFORE DELETE OR TRUNCATE OR UPDATE OF target ON walls EXECUTE FUNCTION refuse_removal();
