import Checkbox from '@mui/material/Checkbox';
import FormControlLabel from '@mui/material/FormControlLabel';
import TextField from '@mui/material/TextField';
import * as Dialog from '@radix-ui/react-dialog';
import * as Menu from '@radix-ui/react-dropdown-menu';
import Button from './Button.jsx';
import Sales from './Sales.jsx';

const LOAVES = [
  { id: 1, name: 'Rye' },
  { id: 2, name: 'Sourdough' },
  { id: 3, name: 'Spelt' },
];

export default function App() {
  return (
    <main>
      <h1>Welcome</h1>
      <p>
        Flour, water &amp; salt are all that goes into our bread, which we&apos;re baking from four in the morning on
        every day of the week.
      </p>
      <ul>
        {LOAVES.map(({ id, name }) => (
          <li key={id}>
            <span>{name}</span> <Button>Add</Button>
          </li>
        ))}
      </ul>
      <TextField label="Coupon" />
      <FormControlLabel control={<Checkbox />} label="Sliced" />
      <Menu.Root>
        <Menu.Trigger>Sort</Menu.Trigger>
        <Menu.Portal>
          <Menu.Content style={{ background: 'white' }}>
            <Menu.Item>By price</Menu.Item>
          </Menu.Content>
        </Menu.Portal>
      </Menu.Root>
      <Dialog.Root>
        <Dialog.Trigger asChild>
          <Button>Check out</Button>
        </Dialog.Trigger>
        <Dialog.Portal>
          <Dialog.Overlay style={{ position: 'fixed', inset: 0, background: '#0008' }} />
          <Dialog.Content style={{ position: 'fixed', inset: '20%', padding: 24, background: 'white' }}>
            <Dialog.Title>Your order</Dialog.Title>
            <Dialog.Description>Pay at the counter</Dialog.Description>
            <Dialog.Close>Close</Dialog.Close>
          </Dialog.Content>
        </Dialog.Portal>
      </Dialog.Root>
      <Sales />
    </main>
  );
}
